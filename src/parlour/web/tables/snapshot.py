"""A table as one visitor may see it now."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from parlour.errors import Refusal
from parlour.games.rules import Need, Rules
from parlour.node.snapshot import TableSnapshot
from parlour.table.fields import to_hex
from parlour.web.tables.events import JsonView, json_view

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
    can_start: bool = False
    """Whether a guest may have the referee start one, on a seat of another node."""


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
    """Whether play goes on here from a table that somebody left."""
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
    return _summary(live, live.runner.snapshot() if live.runner else None, login)


def snapshot(live: "LiveTable", login: str | None) -> Snapshot:
    return snapshots(live, live.runner.snapshot() if live.runner else None, [login])[login]


def snapshots(
    live: "LiveTable", now: TableSnapshot | None, logins: Collection[str | None]
) -> dict[str | None, Snapshot]:
    """By login. What all of them see is worked out once."""
    plan, game = live.plan, live.peers.game
    shared: dict[str, Any] = {
        "options": game.options if game else {},
        "mode": plan.mode,
        "hints": now.allows_hints if now else plan.hints,
        "is_joined": plan.is_joined,
        "carries_chips": plan.chips is not None,
        "next": plan.next,
        "why_closed": live.why_closed,
    }
    if now and live.runner:
        shared |= {"step": now.head.n, "view": json_view(now.view()), "clock": _clock(live, now)}
        shared["ending"] = ending(live.runner.id, now)
    invite = None if now or plan.is_joined else "http" + plan.invite.removeprefix("ws")
    return {
        login: Snapshot(
            **vars(_summary(live, now, login)),
            **shared,
            can_close=now is None and login == plan.creator,
            invite=invite if invite and live.has_place(login) else None,
            hands=[_hand(now, seat) for seat in live.seats_of(login)] if now else [],
        )
        for login in logins
    }


def ending(record: str, now: TableSnapshot) -> Ending | None:
    if now.outcome is None:
        return None
    forfeit = now.outcome.forfeit
    return Ending(
        how=now.outcome.status.name.lower().replace("_", " "),
        by=forfeit.by if forfeit else None,
        winners=list(now.winners),
        transaction=to_hex(now.recorded_by) if now.recorded_by else None,
        record=record,
        revealed=[json_view(now.game.view(*opened)) for opened in now.revealed.items()],
    )


def _summary(live: "LiveTable", now: TableSnapshot | None, login: str | None) -> Summary:
    game = live.peers.game
    status: Status = "closed" if live.why_closed else "waiting"
    if now:
        status = "finished" if now.outcome else "recording" if now.is_decided else "playing"
    name = game.name if game else None
    return Summary(id=live.plan.id, game=name, status=status, seats=_seats(live, login))


def _seats(live: "LiveTable", login: str | None) -> list[Seat]:
    game, yours = live.peers.game, live.seats_of(login)
    seats = []
    for index, name in enumerate(live.peers.seated[: game.players if game else 0]):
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


def _hand(now: TableSnapshot, seat: int) -> Hand:
    game, view = now.choosing.get(seat), json_view(now.view(seat))
    return Hand(seat=seat, view=view, can_move=bool(game), refusals=_refusals(game) if game else {})


def _refusals(game: Rules) -> dict[str, str]:
    """Why each one-word move that is not open now is not, in the rules' own words."""
    reasons, legal, trial = {}, game.legal(), None
    for index, verb in enumerate(game.VERBS):
        if game.need is verb.need is Need.MOVE and not verb.size and verb.word not in legal:
            trial = trial or game.copy()
            try:
                trial.play(bytes([index]))
            except Refusal as refusal:
                reasons[verb.word] = str(refusal)
    return reasons


def _clock(live: "LiveTable", now: TableSnapshot) -> Clock | None:
    if now.is_decided:
        return None
    elapsed = time.monotonic() - now.waiting_since
    limits = [now.deadline - time.monotonic()] if now.deadline else []
    if live.is_timed and now.deciding is not None:
        limits.append(live.plan.clock - elapsed)
    left = round(max(0, min(limits)), 1) if limits else None
    return Clock(
        seat=now.head.due_seat, elapsed=round(elapsed, 1), left=left, can_start=now.may_start_clock
    )
