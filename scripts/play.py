"""`ape run play`: the console, on this project's freshly compiled contracts."""

from parlour.chain.artifacts import from_project
from parlour.chain.networks import obey_project_config
from parlour.cli.play import play_command

obey_project_config()
cli = play_command(from_project)
