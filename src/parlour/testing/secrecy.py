"""Finding a view that knows more than the table has made public."""

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any, cast

from parlour.games.description import described
from parlour.games.match import Judge, Match
from parlour.games.rules import Need, Rules, SecretRules, View
from parlour.testing.twins import Call, apply, call_words

_Chooser = Callable[[Any, Random], str]
_Moment = tuple[list[Call], dict[int | None, bytes], dict[int | None, View]]


class _Minutes:
    """In a judge's place: it notes what every node is told, which leaves out `check_secret`."""

    def __init__(self) -> None:
        self.calls: list[Call] = []

    def __getattr__(self, method: str) -> Any:
        def note(*arguments: object) -> None:
            if method != "check_secret":
                self.calls.append((method, *arguments))

        return note


def check_secrecy(first: Rules, rng: Random, choose: _Chooser, most_steps: int) -> None:
    """A match that knows every secret must show the same views as a node that was told none."""
    record = _informed_game(first, rng, choose, most_steps)
    # Rules that keep secrets on their class now hold those of another game.
    _informed_game(first, rng, choose, most_steps)
    node, told = deepcopy(first), []
    names = [f"Seat {seat}" for seat in range(first.seats)]
    for calls, secrets, views in record:
        for call in calls:
            told.append(call_words(node, *call))
            apply(node, *call)
        for seat, view in views.items():
            # On a copy, so that not even a seat's own secret reaches the node.
            fair = deepcopy(node).view(seat, secrets[seat]) if seat in secrets else node.view(seat)
            who = "an onlooker" if seat is None else f"seat {seat}"
            assert (view, described(view, names)) == (fair, described(fair, names)), (
                f"The view of {who} leaks a secret.\n  After:     {', '.join(told)}\n"
                f"  It shows:  {view}\n  Not just:  {fair}"
            )


def _informed_game(first: Rules, rng: Random, choose: _Chooser, most_steps: int) -> list[_Moment]:
    """For each move: the public calls that it led to, each seat's secret, and every view."""
    game, minutes = deepcopy(first), _Minutes()
    match = Match(game, cast(Judge, minutes))
    moments: list[_Moment] = []
    secrets: dict[int | None, bytes] = {}
    while game.need is not Need.OVER and len(moments) < most_steps:
        if isinstance(game, SecretRules) and game.need is Need.SEAL:
            secrets = secrets | {game.seat: game.random_secret(rng)}
            match.play(game.secret_words(secrets[game.seat]))
        elif game.need is Need.CHANCE:
            match.play(game.words(game.outcome(rng)))
        else:
            match.play(choose(game, rng))
        views = {seat: match.view(seat) for seat in (*range(game.players), None)}
        moments.append((minutes.calls, secrets, views))
        minutes.calls = []
    return moments
