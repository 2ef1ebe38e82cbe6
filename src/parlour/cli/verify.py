"""`parlour verify`."""

import sys
from collections.abc import Iterator

import click

from parlour.cli import common
from parlour.cli.replay import for_each_record, seat_names
from parlour.errors import counted, listed
from parlour.files import home
from parlour.games.record import Record
from parlour.games.rules import Need
from parlour.node.node import Node
from parlour.node.recorded import compare_with_chain, is_admitted
from parlour.table.fields import to_hex
from parlour.table.outcome import Status
from parlour.table.signed_record import draws
from parlour.table.signed_record import verify as verify_record
from parlour.table.transcript import Transcript


@click.command(cls=common.PlainErrors)
@click.argument("file")
@common.network(None, "Also compare the result that is recorded there.")
def verify(file: str, network: str | None) -> None:
    """Recompute every signature, draw and answer in FILE, and show how each draw came about."""
    node = Node(home())
    ask_referee = (lambda terms: is_admitted(node.ledger(network), terms)) if network else None

    def check(data: object) -> None:
        record, transcript = verify_record(data, ask_referee)
        for line in _account(record, transcript):
            click.echo(line)
        if network:
            recorded = compare_with_chain(node.ledger(network), transcript, record.ended)
            what = "the table as void" if recorded.status is Status.VOID else "the same result"
            click.echo(f"The referee has recorded {what}.")
        elif record.ended and record.ended.how == "timed out":
            click.echo("Only the chain saw the clock run out: --network checks that too.")
        elif transcript.head.exits:
            click.echo(
                "Only the chain saw when each seat was dismissed: --network checks that too."
            )

    sys.exit(not for_each_record(file, check))


def _account(record: Record, transcript: Transcript) -> Iterator[str]:
    terms, head = transcript.terms, transcript.head
    names = seat_names(record, head.game)
    yield f"{terms.game.title} at table {to_hex(terms.id)}"
    for seat, (account, _, _) in enumerate(terms.seats):
        yield f"Seat {seat} ({names[seat]}) is account {to_hex(account)}."
    for draw in draws(transcript):
        yield f"Draw {draw.number}, completed by step {draw.step}:"
        for index, secret in zip(draw.seats, draw.secrets, strict=True):
            yield f"  seat {index}  {to_hex(secret)}"
        yield f"  word    {to_hex(draw.word)}"
        yield f"  gives   {', '.join(draw.outcomes)}"
    signatures = len(transcript.consents) + sum(len(step.signatures) for step in transcript.steps)
    counts = {"step": head.n, "signature": signatures, "draw": head.draws}
    yield f"Verified {listed([counted(count, noun) for noun, count in counts.items()], 'and')}."
    if not transcript.has_all_consents:
        yield "The record lacks a consent, but the referee had every account's."
    if hidden := [
        str(seat) for seat, sealed in enumerate(head.seals) if sealed not in transcript.openings
    ]:
        yield f"Seat {listed(hidden, 'and')} kept its secret, so its answers are only claims."
    for step in transcript.steps:
        for each in step.exits:
            why = (
                f"forfeited: {each.forfeit.how}"
                if each.forfeit
                else "had left, and keeps its result"
            )
            yield f"After step {step.before.n}, seat {each.seat} {why}."
    if record.ended:
        yield f"Seat {record.ended.by} forfeited: {record.ended.how}."
    elif head.need is Need.OVER:
        yield f"Winners: {listed([f'seat {seat}' for seat in head.game.winners], 'and') or 'none'}."
    else:
        yield "The game is not over."
