"""A table as one visitor may see it now."""

import time
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from parlour.node.hints import allows_hints
from parlour.node.table import Table
from parlour.table.fields import to_hex
from parlour.web.tables.events import JsonView, json_view
from parlour.web.tables.moves import game_to_decide, refusals

if TYPE_CHECKING:
    from parlour.web.tables.live_table import LiveTable

Status = Literal["waiting", "playing", "recording", "finished", "closed"]


class Seat(BaseModel):
    name: str | None
    kind: Literal["guest", "bot", "node", "empty"]
    """A guest plays through this site; `node` is a player with a node of their own."""
    is_yours: bool


class Hand(BaseModel):
    """What one of the visitor's own seats knows."""

    seat: int
    view: JsonView
    can_move: bool
    refusals: dict[str, str]
    """Why each of the other one-word moves is not open."""


class Clock(BaseModel):
    seat: int
    elapsed: float
    left: float | None
    """Seconds until the seat forfeits; null if no clock is running."""


class Ending(BaseModel):
    how: str
    """finished, resigned, timed out, accused or void."""
    by: int | None
    winners: list[int]
    transaction: str | None
    record: str
    """The id for /api/records."""
    revealed: list[JsonView]
    """The view of each seat whose secret was opened."""


class Summary(BaseModel):
    id: str
    game: str | None
    """Null until another node's table has said."""
    status: Status
    seats: list[Seat]


class Snapshot(Summary):
    type: Literal["table"] = "table"
    options: dict[str, Any]
    mode: str
    hints: bool
    is_joined: bool
    """Whether another node hosts the table."""
    can_close: bool
    carries_chips: bool
    """Whether play goes on here from a blackjack table that somebody left."""
    invite: str | None
    """Shown only to those who sit at a waiting table."""
    step: int = 0
    """Send it back with a move."""
    view: JsonView | None = None
    """An onlooker's."""
    hands: list[Hand] = []
    clock: Clock | None = None
    ending: Ending | None = None
    next: str | None
    """The table that follows this one."""
    why_closed: str | None


def summary(live: "LiveTable", login: str | None) -> Summary:
    game = live.gathering.game
    name = game.name if game else None
    return Summary(id=live.plan.id, game=name, status=_status(live), seats=_seats(live, login))


def snapshot(live: "LiveTable", login: str | None) -> Snapshot:
    plan, table, game = live.plan, live.table, live.gathering.game
    is_inviting = table is None and not plan.is_joined and live.has_place(login)
    shown = Snapshot(
        **vars(summary(live, login)),
        options=game.options if game else {},
        mode=plan.mode,
        hints=allows_hints(table) if table else plan.hints,
        is_joined=plan.is_joined,
        can_close=table is None and login == plan.creator,
        carries_chips=plan.chips is not None,
        invite="http" + plan.invite.removeprefix("ws") if is_inviting else None,
        next=plan.next,
        why_closed=live.why_closed,
    )
    if table is None:
        return shown
    with table.lock:
        live.started()
        shown.step, shown.view = table.transcript.head.n, json_view(table.view())
        shown.hands = [_hand(table, seat) for seat in live.seats_of(login)]
        shown.clock, shown.ending = _clock(live, table), ending(table)
    return shown


def ending(table: Table) -> Ending | None:
    history, game = table.history, table.transcript.head.game
    if history.outcome is None:
        return None
    forfeit = history.outcome.forfeit
    return Ending(
        how=history.outcome.status.name.lower().replace("_", " "),
        by=forfeit.by if forfeit else None,
        winners=history.winners,
        transaction=to_hex(history.recorded_by) if history.recorded_by else None,
        record=table.journal.id,
        revealed=[json_view(game.view(seat, secret)) for seat, secret in _opened(table).items()],
    )


def _opened(table: Table) -> dict[int, bytes]:
    """A cheat's secret may be bytes that no view can show."""
    secrets, seals = table.transcript.secrets(), table.transcript.head.seals
    return {seat: secrets[sealed] for seat, sealed in enumerate(seals) if sealed in secrets}


def _status(live: "LiveTable") -> Status:
    if live.table is None:
        return "closed" if live.why_closed else "waiting"
    if live.table.outcome:
        return "finished"
    return "recording" if live.table.is_decided else "playing"


def _seats(live: "LiveTable", login: str | None) -> list[Seat]:
    game, yours = live.gathering.game, live.seats_of(login)
    seats = []
    for index, name in enumerate(live.gathering.seated[: game.players if game else 0]):
        place = live.place_at(index)
        if name is None:
            kept_for = place.name if place else None
            seats.append(Seat(name=kept_for, kind="empty", is_yours=index in yours))
        elif place and place.is_taken:
            kind: Literal["bot", "guest"] = "bot" if place.bot else "guest"
            seats.append(Seat(name=name, kind=kind, is_yours=index in yours))
        else:
            seats.append(Seat(name=name, kind="node", is_yours=False))
    return seats


def _hand(table: Table, seat: int) -> Hand:
    if game := game_to_decide(table, seat):
        view = json_view(game.view(seat, table.journal.hidden.get(seat)))
        return Hand(seat=seat, view=view, can_move=True, refusals=refusals(game))
    return Hand(seat=seat, view=json_view(table.view(seat)), can_move=False, refusals={})


def _clock(live: "LiveTable", table: Table) -> Clock | None:
    if table.is_decided:
        return None
    elapsed = time.monotonic() - table.last_progress
    limits = [table.deadline - time.time()] if table.deadline else []
    if live.is_timed and table.deciding is not None:
        limits.append(live.plan.clock - elapsed)
    left = round(max(0, min(limits)), 1) if limits else None
    return Clock(seat=table.transcript.head.due_seat, elapsed=round(elapsed, 1), left=left)
