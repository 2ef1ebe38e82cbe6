"""Bots. A bot is one function from a seat's view to its move words."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from parlour.bots import battleship, blackjack, pig
from parlour.bots.custom import import_bot
from parlour.errors import ParlourError, listed, quoted
from parlour.games.rules import Rules, SecretRules, View

__all__ = ["Bot", "load_bot", "make_bot", "strategies"]

Bot = Callable[[View], str]
_Strategy = Callable[[Any, random.Random], str]

_LEVELS = ("best", "casual", "random")
# Whatever is missing here is played at random.
_STRATEGIES: dict[str, dict[str, _Strategy]] = {
    "pig": {"best": pig.best, "casual": pig.casual},
    "blackjack": {"best": blackjack.best, "casual": blackjack.casual},
    "battleship": {"best": battleship.best, "casual": battleship.casual},
}


def strategies(game: type[Rules]) -> list[str]:
    """The levels to offer in a menu, the default first."""
    return list(_LEVELS)


def has_levels(game: type[Rules]) -> bool:
    """False where every level plays alike, as in a game without decisions."""
    return game.name in _STRATEGIES


def make_bot(game: type[Rules], strategy: str | None, rng: random.Random) -> Bot:
    """A built-in bot; any name is safe to pass. It never plays `leave`: whoever seats it does."""
    decide = _find(game, strategy)

    def bot(view: View) -> str:
        if not view.moves and issubclass(game, SecretRules):
            return game.secret_words(game.random_secret(rng))
        return decide(view, rng)

    return bot


def load_bot(game: type[Rules], strategy: str | None, rng: random.Random) -> Bot:
    """Like `make_bot`, but `my_module:my_function` runs that code: for the command line only."""
    if strategy and ":" in strategy:
        return import_bot(game, strategy)
    return make_bot(game, strategy, rng)


def _find(game: type[Rules], strategy: str | None) -> _Strategy:
    name = "best" if strategy is None else str(strategy).strip().lower()
    if name in _LEVELS:
        return _STRATEGIES.get(game.name, {}).get(name, partial(_any_move, game.LEAVE))
    known = strategies(game)
    if game.name == "pig":
        if holder := pig.holder(name):
            return holder
        known.append("hold-20")
    raise ParlourError(f"{game.title} has no bot {quoted(strategy)}; try {listed(known)}.")


def _any_move(leave: str | None, view: View, rng: random.Random) -> str:
    return rng.choice([move for move in view.moves if move != leave])
