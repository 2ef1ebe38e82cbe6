"""What the console says about a table, apart from the game's own screen."""

import time
from collections.abc import Iterator
from typing import Any

from rich.console import Group
from rich.panel import Panel
from rich.text import Text

from parlour.chain.types import Receipt
from parlour.console.screens.plain import Screen, keys
from parlour.errors import counted
from parlour.games.record import Forfeit
from parlour.games.rules import Rules
from parlour.node.feed import Event, Notice, Played, Posted, Said
from parlour.node.history import History
from parlour.node.table import Table
from parlour.table.fields import to_hex
from parlour.table.outcome import Status

_PURPOSES = {
    "advance": "table put on chain",
    "finish": "result recorded",
    "timeOut": "timeout claimed",
    "accuse": "accusation made",
    "resign": "resignation recorded",
}
_FORFEITS = {
    "resigned": "resigned",
    "timed out": "ran out of time",
    "accused": "was caught cheating",
}


def event_lines(event: Event, screen: Screen[Any]) -> Iterator[Text]:
    match event:
        case Played():
            yield from screen.tell(event.seat, event.words, event.before, event.after)
        case Posted(function, receipt):
            yield receipt_line(receipt, _PURPOSES.get(function))
        case Notice(text):
            yield Text(f"! {text}", "bold yellow")
        case Said(name, text):
            yield Text.assemble((f"{name} says: ", "bold"), (text, "italic"))


def receipt_line(receipt: Receipt, purpose: str | None = None) -> Text:
    transaction = to_hex(receipt.transaction)
    parts = [f"  tx {transaction[:10]}…{transaction[-6:]}", f"{receipt.gas:,} gas", purpose]
    return Text(" · ".join(filter(None, parts)), "dim")


def totals_line(receipts: list[Receipt]) -> Text:
    gas = sum(receipt.gas for receipt in receipts)
    return Text(f"{counted(len(receipts), 'transaction')}, {gas:,} gas.", "dim")


def clock_line(table: Table) -> list[Text]:
    if table.deadline is None or table.outcome:
        return []
    minutes, seconds = divmod(max(0, int(table.deadline - time.time())), 60)
    due = table.setup.names[table.transcript.head.due_seat]
    what = "the result is final in" if table.is_decided else f"{due} must move within"
    return [Text(f"On chain: {what} {minutes}:{seconds:02}.", "bold yellow")]


def forfeit_line(forfeit: Forfeit, screen: Screen[Any]) -> Text:
    return screen.by(forfeit.by, f" {_FORFEITS[forfeit.how]}.")


def ending_lines(history: History, screen: Screen[Any]) -> Iterator[Text]:
    assert history.outcome
    if history.outcome.status is Status.VOID:
        yield Text("The table is void: it never started, or it expired.", "bold")
        return
    if history.outcome.forfeit:
        yield forfeit_line(history.outcome.forfeit, screen)
    yield screen.verdict(history.winners)
    if history.recorded_by:
        yield Text(f"Recorded by {to_hex(history.recorded_by)}", "dim")
    if history.receipts:
        yield totals_line(history.receipts)


def help_panel(rules: type[Rules], can_chat: bool) -> Panel:
    commands = keys(("?", "help"), ("q", "quit, to resume later"), ("", "resign"), ("", "hint"))
    if can_chat:
        commands += Text("  say WORDS")
    return Panel(Group(Text(rules.help), "", commands), title=f"{rules.title}: the rules", width=80)
