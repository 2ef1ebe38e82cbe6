"""`parlour deploy`, which is also `ape run deploy`."""

import click

from parlour.chain.artifacts import CONTRACTS, Artifacts, all_contracts, shipped
from parlour.chain.networks import EMBEDDED
from parlour.cli import common
from parlour.console.terminal import Terminal
from parlour.errors import ParlourError
from parlour.files import home
from parlour.node.ledger import Ledger
from parlour.node.node import Node
from parlour.table.fields import to_hex


def deploy_command(artifacts: Artifacts) -> click.Command:
    @click.command("deploy", cls=common.PlainErrors)
    @common.network(EMBEDDED)
    @common.account
    @click.option("--yes", is_flag=True, help="Pay without asking.")
    @click.option(
        "--publish", is_flag=True, help="Publish the sources through Ape's explorer plugin."
    )
    def deploy(network: str, account: str | None, yes: bool, publish: bool) -> None:
        """Deploy the contracts that a network lacks, and remember their addresses."""
        from parlour.chain.explorer import Explorer

        if publish and artifacts is shipped:
            raise ParlourError("Publishing needs the sources: use 'ape run deploy' in a checkout.")
        terminal, ledger = Terminal(), Node(home(), artifacts).ledger(network, account)
        explorer = Explorer(network) if publish else None
        if not ledger.chain.is_embedded:
            _deploy_missing(terminal, ledger, yes)
        for name in all_contracts():
            address = ledger.contract(name).address
            terminal.print(f"{name:<11} {to_hex(address)}")
            if explorer and name in CONTRACTS:
                explorer.publish(name, address)
                terminal.print(f"{'':<12}source published")
        if ledger.chain.is_embedded:
            terminal.print("That chain ends with this command; --network names one that lasts.")
        else:
            terminal.print(f"The addresses are in {ledger.deployments.path}.")

    return deploy


def _deploy_missing(terminal: Terminal, ledger: Ledger, yes: bool) -> None:
    deployments, chain = ledger.deployments, ledger.chain
    if not (missing := deployments.missing()):
        terminal.print("Everything is already deployed.")
        return
    estimates = {name: deployments.estimate(name, ledger.wallet) for name in missing}
    gas, price = sum(estimates.values()), chain.gas_price()
    terminal.print(f"To deploy on chain {chain.chain_id}, from {to_hex(ledger.wallet.address)}:")
    terminal.print(*(f"  {name:<12}{each:>10,} gas" for name, each in estimates.items()))
    terminal.print(
        f"Cost: {gas:,} gas, about {gas * price / 10**18:.6f} ETH at {price / 10**9:.3f} gwei."
    )
    size = sum(len(ledger.at(name, b"").artifact.creation_code) for name in missing)
    if fee := chain.l1_fee(size):
        terminal.print(f"The rollup adds up to {fee / 10**18:.6f} ETH for the data.")
    if shortfall := ledger.shortfall(gas, "deploy"):
        raise shortfall
    if not (yes or chain.is_dev or terminal.confirm("Deploy?")):
        raise ParlourError("Nothing was deployed; --yes deploys without asking.")
    for name, receipt in deployments.deploy_missing(ledger.wallet):
        terminal.print(
            f"Deployed {name}" + (f" in {to_hex(receipt.transaction)}" if receipt else "")
        )


deploy = deploy_command(shipped)
