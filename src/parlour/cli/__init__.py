"""The `parlour` command: a module for each of its commands, above both front ends."""

from importlib import import_module

import click

from parlour.cli.common import PlainErrors

_COMMANDS = (
    *("play", "host", "join", "serve", "resume", "watch"),
    *("replay", "verify", "history", "leaderboard", "simulate", "tournament", "deploy"),
)


class _Commands(PlainErrors, click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = "history" if cmd_name == "leaderboard" else cmd_name
        command: click.Command = getattr(import_module(f"parlour.cli.{module}"), cmd_name)
        return command


@click.group(cls=_Commands)
@click.version_option(package_name="parlour")
def main() -> None:
    """Five parlour games on Ethereum, refereed by contracts."""
