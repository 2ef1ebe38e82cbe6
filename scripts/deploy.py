"""`ape run deploy`: put this project's freshly compiled contracts on a network."""

from parlour.chain.artifacts import from_project
from parlour.chain.networks import obey_project_config
from parlour.cli.deploy import deploy_command

obey_project_config()
cli = deploy_command(from_project)
