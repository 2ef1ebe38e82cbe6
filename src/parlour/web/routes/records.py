"""Finished games: the history, win counts, replays, reviews and proofs."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Response
from pydantic import BaseModel

from parlour.bots.review import Review, review
from parlour.errors import ParlourError
from parlour.games.record import Record
from parlour.node import feed
from parlour.node.recorded import compare_with_chain
from parlour.node.runner import TableRunner
from parlour.node.setup import Mode
from parlour.table.fields import to_hex
from parlour.table.signed_record import draws, verify
from parlour.web.backend import Backend
from parlour.web.errors import Code, Refused
from parlour.web.site import HEAVY, ID, TheSite
from parlour.web.tables.events import JsonView, Played, json_view, played
from parlour.web.tables.snapshot import Ending, ending

router = APIRouter(tags=["records"])


class Replay(BaseModel):
    game: str
    names: list[str]
    opening: JsonView
    events: list[Played]
    ending: Ending | None


class Draw(BaseModel):
    number: int
    secrets: list[str]
    """By seat."""
    word: str
    outcomes: list[str]


class Verdict(BaseModel):
    holds: bool
    text: str


class Check(BaseModel):
    game: str
    names: list[str]
    table: str
    chain_id: int
    referee: str
    transaction: str | None
    signatures: Verdict
    chain: Verdict
    draws: list[Draw]


def _finished(site: TheSite, record: Annotated[str, Path(pattern=ID)]) -> TableRunner:
    table = site.backend.node.stored(record)
    if table.snapshot().outcome is None:
        raise Refused(Code.NOT_FOUND, "No finished game has that id.")
    return table


Finished = Annotated[TableRunner, Depends(_finished)]


@router.get("/records/{record}", dependencies=HEAVY)
def download_a_record(table: Finished, response: Response) -> dict[str, Any]:
    """The signed record, for `parlour verify` and `parlour replay`."""
    name = f"{table.terms.game.name}-{table.id}.json"
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return table.record()


@router.get("/records/{record}/replay", dependencies=HEAVY)
def replay_a_game(table: Finished) -> Replay:
    first = table.setup.game
    steps = (event for event in table.events() if isinstance(event, feed.Played))
    return Replay(
        game=first.name,
        names=table.setup.names[: first.players],
        opening=json_view(first.view()),
        events=[each for step in steps for each in played(step)],
        ending=ending(table.id, table.snapshot()),
    )


@router.get("/records/{record}/review", dependencies=HEAVY)
def review_a_game(table: Finished) -> Review:
    """The costliest mistakes and, in Pig, each seat's chance of winning move by move."""
    if found := review(Record.from_json(table.record())):
        return found
    raise Refused(Code.NOT_FOUND, f"{table.terms.game.title} has no review.")


@router.get("/records/{record}/check", dependencies=HEAVY)
async def check_a_game(site: TheSite, table: Finished) -> Check:
    """Recomputes every signature and draw, and asks the referee what it recorded."""
    terms, recorded_by = table.terms, table.snapshot().recorded_by
    return Check(
        game=terms.game.name,
        names=table.setup.names,
        table=to_hex(terms.id),
        chain_id=terms.venue.chain_id,
        referee=to_hex(terms.venue.referee),
        transaction=to_hex(recorded_by) if recorded_by else None,
        signatures=await asyncio.to_thread(_check_signatures, table),
        chain=await site.backend.on_chain(_check_chain, site.backend, table),
        draws=[
            Draw(
                number=draw.number,
                secrets=list(map(to_hex, draw.secrets)),
                word=to_hex(draw.word),
                outcomes=list(draw.outcomes),
            )
            for draw in draws(table.transcript())
        ],
    )


def _check_signatures(table: TableRunner) -> Verdict:
    try:
        _, transcript = verify(table.record())
    except ParlourError as error:
        return Verdict(holds=False, text=str(error))
    text = f"All {len(transcript.steps):,} steps are signed, legal and in order."
    return Verdict(holds=True, text=text)


def _check_chain(backend: Backend, table: TableRunner) -> Verdict:
    if table.setup.mode is Mode.OFFLINE:
        return Verdict(holds=False, text="The game was played offline, so no chain has it.")
    outcome = table.snapshot().outcome
    try:
        compare_with_chain(backend.ledger, table.transcript(), outcome.forfeit if outcome else None)
    except ParlourError as error:
        forgets = " The embedded chain starts empty each time." * backend.ledger.chain.is_embedded
        return Verdict(holds=False, text=f"{error}{forgets}")
    return Verdict(holds=True, text="The referee contract recorded this very ending.")
