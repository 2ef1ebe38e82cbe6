"""`parlour watch`."""

import math
import time
from contextlib import closing, suppress
from random import SystemRandom

import click

from parlour.bots import load_bot
from parlour.cli import common
from parlour.cli.resume import describe, unfinished_here
from parlour.console.screens import screen_for
from parlour.console.story import clock_line, ending_lines, event_lines
from parlour.console.terminal import Terminal
from parlour.errors import ParlourError
from parlour.files import home
from parlour.node.autoplay import Autoplay
from parlour.node.node import Node
from parlour.node.setup import Setup
from parlour.store.secrets import SeatInUse


@click.command(cls=common.PlainErrors)
@click.option("--once", is_flag=True, help="Look once and stop, as from cron.")
@click.option(
    "--interval", type=click.FloatRange(min=0.1), default=10, show_default=True, metavar="SECONDS"
)
def watch(once: bool, interval: float) -> None:
    """Guard every unfinished table shared with others, until none is left."""
    # Nobody is here to play, so a quiet table is never a reason to start a dispute.
    node, terminal = Node(home(), patience=math.inf), Terminal()
    said: dict[str, list[str]] = {}
    while shared := {id_: setup for id_, setup in unfinished_here(node).items() if setup.is_shared}:
        for sitting, setup in shared.items():
            lines = [f"Guarding {describe(setup)}."]
            try:
                with suppress(SeatInUse):
                    lines += _guard(node, sitting, setup)
            except ParlourError as error:
                lines.append(str(error))
            for line in lines:
                if line not in said.get(sitting, []):
                    terminal.print(f"{sitting[:8]}  {line}")
            said[sitting] = lines
        if once:
            return
        time.sleep(interval)
    terminal.print("No unfinished table needs guarding.")


def _guard(node: Node, sitting: str, setup: Setup) -> list[str]:
    """The seat is held only for this one look, so that `resume` can take it at any time."""
    screen = screen_for(setup.terms.game, setup.names)
    with closing(node.reopen(sitting, setup)) as table:
        known = len(table.feed)
        guard = node.guard(table)
        assert guard
        guard.look()
        autoplay = Autoplay(table, lambda bot: load_bot(setup.terms.game, bot, SystemRandom()))
        while table.deadline and (choice := autoplay.choice()):
            table.play(*choice)
            guard.look()
        lines = [line for event in table.feed[known:] for line in event_lines(event, screen)]
        lines += ending_lines(table.history, screen) if table.outcome else clock_line(table)
        urgent = (
            ["It is your move: run 'parlour resume' now."]
            if table.deadline and table.deciding is not None
            else []
        )
    return [line.plain for line in lines] + urgent
