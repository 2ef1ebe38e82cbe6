"""The moves that need no person: a bot's, and leaving when the rounds or the time are up."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from parlour.bots import Bot
from parlour.node.feed import Notice
from parlour.node.setup import Setup
from parlour.node.snapshot import TableSnapshot
from parlour.table.seat import NotYourTurn, StaleMove, TooLate

if TYPE_CHECKING:
    from parlour.node.runner import TableRunner

BOT_ROUNDS = 10
"""How long bots play a game of rounds when nobody else sits with them and no limit is given."""


class Manners(NamedTuple):
    """How a front end wants its table run."""

    bot_for: Callable[[str], Bot]
    bot_pause: float = 0
    """Seconds before a bot moves, for people to follow the game."""
    move_limit: float | None = None
    """Seconds after which a person here is taken to have gone."""
    is_attended: Callable[[], bool] = lambda: False
    """Whether a person is here to choose when the clock starts on another who is thinking."""


class Autoplay:
    def __init__(self, setup: Setup, manners: Manners) -> None:
        self.manners, self._has_rounds = manners, setup.rounds is not None
        self._bots = {seat: manners.bot_for(name) for seat, name in enumerate(setup.bots) if name}

    def may_move_for(self, seat: int) -> bool:
        return seat in self._bots or self._has_rounds

    def play(self, runner: "TableRunner") -> float | None:
        """Make the move that is due, if it is time. Returns the seconds until it may be."""
        now = runner.snapshot()
        wait = self.manners.bot_pause if is_automatic(now) else self.manners.move_limit
        if now.deciding is None or now.is_posting or wait is None:
            return None
        if (left := now.waiting_since + wait - time.monotonic()) > 0:
            return left
        # The table may have moved on meanwhile.
        with suppress(NotYourTurn, StaleMove, TooLate):
            self._move(runner, now, now.deciding)
        return 0

    def _move(self, runner: "TableRunner", now: TableSnapshot, seat: int) -> None:
        leave = now.game.LEAVE
        if seat in self._bots and not _must_leave(now):
            runner.play(seat, self._bots[seat](now.view(seat)), now.head.n)
            return
        runner.play(seat, leave, now.head.n) if leave else runner.resign(seat, now.head.n)
        if not _must_leave(now):
            deed = "leaves" if leave else "resigns"
            runner.tell(Notice(f"{now.setup.names[seat]} ran out of time, and so {deed}."))


def is_automatic(now: TableSnapshot) -> bool:
    """Whether the decision that is due here is made without asking anybody."""
    return now.deciding is not None and (bool(now.setup.bots[now.deciding]) or _must_leave(now))


def _must_leave(now: TableSnapshot) -> bool:
    setup, game = now.setup, now.game
    if not game.LEAVE or now.deciding is None:
        return False
    rounds = setup.rounds
    if rounds is None and setup.bots[now.deciding]:
        company = {seat for seat in range(game.players) if not setup.bots[seat]}
        rounds = BOT_ROUNDS
        if company and setup.is_host:
            rounds = None if company.intersection(game.seated) else 0
    return rounds is not None and game.has_played(rounds)
