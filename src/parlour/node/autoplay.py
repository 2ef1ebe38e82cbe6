"""The moves that need no person: a bot's, and leaving when the rounds are up."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from parlour.bots import Bot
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
        if (seat := now.deciding) is None or now.is_posting or not is_automatic(now):
            return None
        if (left := now.waiting_since + self.manners.bot_pause - time.monotonic()) > 0:
            return left
        words = (_must_leave(now) and now.game.LEAVE) or self._bots[seat](now.view(seat))
        # The table may have moved on meanwhile.
        with suppress(NotYourTurn, StaleMove, TooLate):
            runner.play(seat, words, now.head.n)
        return 0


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
