"""Each game in numbers: its actions, what a seat observes, and the rewards."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour.errors import BadOption, MalformedMove, ParlourError, listed, quoted
from parlour.games import find_game
from parlour.games.battleship.fleet import SHIPS, SQUARE_NAMES
from parlour.games.blackjack import Blackjack
from parlour.games.blackjack.cards import VALUES
from parlour.games.blackjack.player import MAX_HANDS
from parlour.games.blackjack.round import BETS, INSURANCE, PLAY
from parlour.games.match import Match
from parlour.games.options import Option
from parlour.games.rules import Need, Rules

_OVER = Need.OVER


class Episode(ABC):
    """A match, read only through views and the rules' position, which holds no secret."""

    actions: ClassVar[tuple[str, ...]]
    """The move words of each action. The first that is legal is always a modest one."""
    match: Match
    game: Any

    def __init__(self, rules: type[Rules], options: dict[str, object]) -> None:
        self.first = rules.start(options)
        self.reset(random.Random())

    def reset(self, chance: random.Random) -> None:
        self.match = Match(self.first.copy(), seed=chance.getrandbits(64))
        self.game = self.match.game

    @property
    def is_over(self) -> bool:
        return self.game.need is _OVER

    def words(self, action: Any) -> str:
        if action not in range(len(self.actions)):
            raise MalformedMove(
                f"An action is from 0 to {len(self.actions) - 1}, not {quoted(action)}."
            )
        return self.actions[int(action)]

    def play(self, words: str) -> Sequence[float]:
        """Each player's reward for this move, or nothing if all are zero."""
        self.match.play(words)
        if self.game.need is not _OVER:
            return ()
        return [1.0 if seat in self.game.winners else -1.0 for seat in range(self.game.players)]

    def mask(self, seat: int) -> NDArray[np.int8]:
        is_due = seat == self.game.seat and not self.is_over
        return _mask(type(self), *(self.game.moves() if is_due else ())).copy()

    def observe(self, seat: int) -> NDArray[np.float32]:
        return np.array(self._features(seat), np.float32)

    @abstractmethod
    def highest(self) -> ArrayLike:
        """The most that each number of an observation can be. The least is zero."""

    @abstractmethod
    def _features(self, seat: int) -> ArrayLike: ...


@lru_cache(maxsize=256)
def _mask(episode: type[Episode], *moves: str) -> NDArray[np.int8]:
    return np.array(list(map(set(moves).__contains__, episode.actions)), np.int8)


class _Pig(Episode):
    actions = ("roll", "hold")

    def highest(self) -> ArrayLike:
        return [self.game.view().goal] * (self.game.players + 1)

    def _features(self, seat: int) -> ArrayLike:
        view = self.game.view(seat)
        numbers = (view.turn_total, *view.scores[seat:], *view.scores[:seat])
        return [min(number, view.goal) for number in numbers]


class _Morra(Episode):
    actions = ("show 1", "show 2")

    def highest(self) -> ArrayLike:
        return [1, 1]

    def _features(self, seat: int) -> ArrayLike:
        return [seat == 0, seat == 1]


class _Battleship(Episode):
    actions = tuple(f"fire {name}" for name in SQUARE_NAMES)

    def reset(self, chance: random.Random) -> None:
        super().reset(chance)
        while self.game.need is Need.SEAL:
            self.match.play(self.game.secret_words(self.game.random_secret(chance)))

    def highest(self) -> ArrayLike:
        return np.ones((10, 10, 5 + len(SHIPS)))

    def _features(self, seat: int) -> ArrayLike:
        view: Any = self.match.view(seat)
        own, target = view.grids[seat], view.grids[1 - seat]
        sinkings = (() if square is None else (square,) for square in target.sunk_at)
        layers = (target.misses, target.hits, *sinkings, sum(view.ships, ()), own.misses, own.hits)
        planes = np.zeros((len(SQUARE_NAMES), len(layers)), np.float32)
        for index, squares in enumerate(layers):
            planes[list(squares), index] = 1
        return planes.reshape(10, 10, -1)


class _Blackjack(Episode):
    actions = (
        *("stand", "hit", "double", "split", "decline", "insure"),
        *(f"bet {chips}" for chips in (1, 5, 10, 25, 100)),
    )
    game: Blackjack
    _ROUNDS = Option("rounds", 20, 1, 10_000)
    _AMPLE = 1000
    """More chips than these actions can stake in one round."""

    def __init__(self, rules: type[Rules], options: dict[str, object]) -> None:
        self._rounds = self._ROUNDS.number(options.pop("rounds", self._ROUNDS.default))
        super().__init__(rules, options)

    def reset(self, chance: random.Random) -> None:
        super().reset(chance)
        self._paid, self._balances = 0, self.game.points()

    @property
    def is_over(self) -> bool:
        return self._paid == self._rounds or self.game.need is _OVER

    def play(self, words: str) -> Sequence[float]:
        self.match.play(words)
        if self.game.rounds_played == self._paid:
            return ()
        before, self._balances, self._paid = self._balances, self.game.points(), self._paid + 1
        return [(now - then) / 2 for now, then in zip(self._balances, before, strict=True)]

    def highest(self) -> ArrayLike:
        return [1, 1, 1, 30, 1, 10, 10, MAX_HANDS, 100, self._AMPLE, self._rounds]

    def _features(self, seat: int) -> ArrayLike:
        # A whole view would take several times as long as the move itself.
        phase, player, hand, dealer = self.game.facing(seat)
        return (
            phase is BETS,
            phase is INSURANCE,
            phase is PLAY,
            hand.total,
            hand.total != hand.hard_total,
            VALUES[hand.cards[0]] if hand.is_pair else 0,
            dealer.hard_total,
            len(player.hands),
            player.bet / 2,
            min(player.spare / 2, self._AMPLE),
            self._rounds - self._paid,
        )


_EPISODES: dict[str, type[Episode]] = {
    "pig": _Pig,
    "battleship": _Battleship,
    "blackjack": _Blackjack,
    "morra": _Morra,
}


def episode_for(game: str, options: dict[str, object]) -> Episode:
    rules = find_game(game)
    if rules.name not in _EPISODES:
        known = listed(list(_EPISODES), "and")
        raise ParlourError(f"{rules.title} has no environment; {known} have.")
    return _EPISODES[rules.name](rules, options)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise BadOption(f"The only render_mode is 'ansi', not {quoted(mode)}.")
    return mode
