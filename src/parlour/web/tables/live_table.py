"""One table while it is in memory: its guests' actions, and news for those who watch.

Everything here runs on the event loop. That includes the journal's write for a group of moves:
SQLite has one writer anyway, and handing each move to a thread costs more than the write does.
"""

import asyncio
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import SystemRandom
from typing import Any

from parlour.bots import make_bot
from parlour.errors import ParlourError
from parlour.node import feed
from parlour.node.autoplay import Manners
from parlour.node.net.lobby import Lobby, TableFull
from parlour.node.net.peers import Peers
from parlour.node.runner import TableRunner
from parlour.node.setup import Player
from parlour.node.snapshot import TableSnapshot
from parlour.store.logins import Login
from parlour.store.table_plans import TablePlans
from parlour.web.errors import Code, Refused
from parlour.web.settings import Limits
from parlour.web.tables.events import Event, told
from parlour.web.tables.move_queue import MoveQueue
from parlour.web.tables.plan import Place, Plan
from parlour.web.tables.snapshot import snapshots

_MAX_UNSENT = 1000
_RECALLED = 40


@dataclass(eq=False)
class Watcher:
    login: str | None
    unsent: asyncio.Queue[str | None] = field(default_factory=asyncio.Queue)
    """None hangs up. A client that has fallen far behind is better off reconnecting."""

    def send(self, text: str) -> None:
        if self.unsent.qsize() <= _MAX_UNSENT:
            self.unsent.put_nowait(text if self.unsent.qsize() < _MAX_UNSENT else None)


class LiveTable:
    def __init__(
        self, plan: Plan, peers: Peers, plans: TablePlans, moves: MoveQueue, limits: Limits
    ) -> None:
        self.plan, self.limits, self._plans, self._moves = plan, limits, plans, moves
        self.runner: TableRunner | None = None
        self.why_closed: str | None = None
        self.has_ended = False
        self.watchers: set[Watcher] = set()
        self.making_next = asyncio.Lock()
        self._loop = asyncio.get_running_loop()
        self._milestone = asyncio.Event()
        self._is_stale = False
        self._chat_lines = 0
        self.meet(peers)
        self._told = self.runner.snapshot().told if self.runner else 0

    def meet(self, peers: Peers) -> None:
        self.peers = peers
        peers.listeners.append(_weakly(self.changed))
        self._adopt_runner()

    def start(self) -> None:
        """Let the runner guard the table, play its bots and keep its time."""
        runner, limit = (
            self.started(),
            self.plan.clock if self.is_timed else self.limits.idle_seconds,
        )
        bot_for = partial(make_bot, runner.terms.game, rng=SystemRandom())
        runner.start(Manners(bot_for, move_limit=limit, is_attended=_weakly(self._is_attended)))

    async def milestone(self, seconds: float | None = None) -> None:
        """Until anything happens but a move: the table starts, closes, ends, or fails."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._milestone.wait()
        self._milestone.clear()

    @property
    def is_timed(self) -> bool:
        """The clock is for people who keep others waiting."""
        people = {
            place.login or seat for seat, place in enumerate(self.plan.places) if not place.bot
        }
        return len(people) > 1

    def place_at(self, seat: int) -> Place | None:
        if not self.plan.is_joined:
            return self.plan.places[seat]
        return self.plan.places[0] if self.runner and seat in self.runner.setup.local else None

    def has_place(self, login: str | None) -> bool:
        return login is not None and any(place.login == login for place in self.plan.places)

    def seats_of(self, login: str | None) -> list[int]:
        if not self.has_place(login):
            return []
        if self.plan.is_joined:
            return self.runner.setup.local if self.runner else []
        return [seat for seat, place in enumerate(self.plan.places) if place.login == login]

    def started(self) -> TableRunner:
        if self.runner is None:
            raise Refused(Code.NOT_NOW, "The game has not started.")
        if self.runner.failure:
            raise self.runner.failure
        return self.runner

    def runner_for(self, login: str | None, seat: int) -> TableRunner:
        """The table, for somebody who may act for `seat`."""
        if seat not in self.seats_of(login):
            raise Refused(Code.NOT_YOUR_SEAT, "That is not your seat.")
        return self.started()

    def sit(self, login: Login) -> None:
        """Take the seats that were kept for this login, or else a free one."""
        lobby, places = self.peers, self.plan.places
        if not isinstance(lobby, Lobby) or lobby.runner or self.why_closed:
            if self.has_place(login.id):
                return
            raise TableFull
        seats = self.seats_of(login.id) or [lobby.free_seat()]
        taken = {
            seat: Place(name=places[seat].name or login.name, login=login.id, is_taken=True)
            for seat in seats
            if not places[seat].is_taken
        }
        self.amend(places=[taken.get(seat, place) for seat, place in enumerate(places)])
        for seat, place in taken.items():
            lobby.sit(seat, Player(place.name or ""))
        self.publish()

    async def move(self, login: str | None, seat: int, words: str, step: int) -> bool:
        runner, most = self.runner_for(login, seat), self.limits.steps
        if step >= most and words.strip().lower() != runner.terms.game.LEAVE:
            raise Refused(Code.TOO_MANY, f"A table takes {most:,} steps; leave or resign.")
        return await self._moves.play(runner, seat, words, step)

    def say(self, login: Login, text: str) -> None:
        self.started()
        seats = self.seats_of(login.id)
        if self.plan.is_joined and not seats:
            raise Refused(Code.NOT_YOUR_SEAT, "Only the player may chat at another node's table.")
        if self._chat_lines >= self.limits.chat_lines:
            raise Refused(Code.TOO_MANY, f"A table takes {self.limits.chat_lines:,} lines of chat.")
        self._chat_lines += 1
        self.peers.say(login.name, text)

    def close(self, why: str) -> None:
        """Give up a table that has not started."""
        if self.peers.runner:
            raise Refused(Code.NOT_NOW, "The game has started; resign instead.")
        self.amend(is_open=False)
        self.why_closed = why
        self.changed()

    def amend(self, **changes: object) -> None:
        """Change the plan, on disk first."""
        plan = self.plan.model_copy(update=changes)
        self._plans.save(plan.id, plan.parsed_invite.code, plan.is_open, plan.model_dump())
        self.plan = plan
        self.changed()

    def watch(self, login: str | None) -> tuple[Watcher, list[Event]]:
        """A new watcher, and the latest events and chat from before it came."""
        onlookers = sum(not self.has_place(watcher.login) for watcher in self.watchers)
        if not self.has_place(login) and onlookers >= self.limits.spectators:
            raise Refused(Code.TOO_MANY, f"A table has room for {onlookers} spectators.")
        past = self.started().events(0, self._told) if self.runner else []
        self.watchers.add(watcher := Watcher(login))
        chat = [event for event in past[:-_RECALLED] if isinstance(event, feed.Said)]
        recalled = chat[-_RECALLED:] + past[-_RECALLED:]
        self.changed()
        return watcher, [each for event in recalled for each in told(event)]

    def changed(self) -> None:
        """From any thread. Several changes in a row are published together."""
        if not self._is_stale:
            self._is_stale = True
            with suppress(RuntimeError):  # the loop has stopped
                self._loop.call_soon_threadsafe(self.publish)

    def publish(self) -> None:
        self._is_stale = False
        was_playing = self.runner and not self.has_ended
        self._adopt_runner()
        try:
            now = self.runner.snapshot() if self.runner else None
        except ParlourError:
            self._milestone.set()
            return self.hang_up()
        self.has_ended = bool(now and now.outcome)
        if self.has_ended or not was_playing:
            self._milestone.set()
        return self._tell_watchers(now)

    def hang_up(self) -> None:
        for watcher in self.watchers:
            watcher.unsent.put_nowait(None)

    def _is_attended(self) -> bool:
        return any(self.has_place(watcher.login) for watcher in list(self.watchers))

    def _adopt_runner(self) -> None:
        if self.runner is None and (runner := self.peers.runner):
            runner.listeners.append(_weakly(self.changed))
            self.runner = runner

    def _tell_watchers(self, now: TableSnapshot | None) -> None:
        news = self.runner.events(self._told, now.told) if self.runner and now else []
        self._told += len(news)
        if not self.watchers:
            return
        texts = [each.model_dump_json() for event in news for each in told(event)]
        viewers = {w: w.login if self.has_place(w.login) else None for w in self.watchers}
        shown = snapshots(self, now, set(viewers.values()))
        as_text = {viewer: each.model_dump_json() for viewer, each in shown.items()}
        for watcher, viewer in viewers.items():
            for text in (*texts, as_text[viewer]):
                watcher.send(text)


def _weakly(method: Callable[[], object]) -> Callable[[], Any]:
    """A cycle would keep a finished table in memory until the next full collection."""
    reference = weakref.WeakMethod(method)
    return lambda: (alive := reference()) and alive()
