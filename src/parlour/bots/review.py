"""Looking back on a game of Pig or blackjack: where it was misplayed, and at what cost."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from parlour.bots import blackjack, pig_odds
from parlour.bots.blackjack_odds import pairs_edge
from parlour.games.blackjack import Blackjack, BlackjackView
from parlour.games.blackjack.game import stakes
from parlour.games.blackjack.player import money
from parlour.games.match import quitter
from parlour.games.pig import Pig, PigView
from parlour.games.record import Record, Replay
from parlour.games.rules import Need, View

_MISTAKES_A_SEAT = 3
# A smaller cost would be shown as zero.
_LEAST_CHANCE, _LEAST_CHIPS = 0.0005, 0.005


@dataclass(frozen=True)
class Mistake:
    at: int
    """The index of the move in the record."""
    seat: int
    played: str
    best: str
    cost: float
    """The chance of winning given up in Pig; the chips given up on average in blackjack."""
    sentence: str


@dataclass(frozen=True)
class Review:
    mistakes: tuple[Mistake, ...]
    """Each seat's worst few, the costliest first."""
    chances: tuple[tuple[float, ...], ...] = ()
    """In Pig, every seat's chance of winning before each decision, and at the end."""


def review(record: Record) -> Review | None:
    """None for a game that has no review. Raises `BadRecord` as a replay does."""
    replay = Replay(record)
    game = replay.match.game
    if not isinstance(game, Pig | Blackjack):
        return None
    mistakes, chances = [], []
    for at, view, played in _decisions(replay):
        if isinstance(view, PigView):
            chances.append(pig_odds.seat_chances(view))
            mistakes.append(_pig_mistake(at, view, played))
        elif isinstance(view, BlackjackView):
            mistakes.append(_blackjack_mistake(at, view, played))
    if isinstance(game, Pig) and game.winners:
        chances.append(tuple(float(seat in game.winners) for seat in range(game.players)))
    return Review(_costliest(list(filter(None, mistakes))), tuple(chances))


def _decisions(replay: Replay) -> Iterator[tuple[int, View, str]]:
    """Each decision's index, the view that it was made from, and its usual words."""
    match, game = replay.match, replay.match.game
    view = match.view(game.seat)
    for at, (seat, words) in enumerate(replay.steps()):
        if seat is not None and quitter(words) is None:
            yield at, view, game.words(game.parse(words))
        if game.need is Need.MOVE:
            view = match.view(game.seat)


def _pig_mistake(at: int, view: PigView, played: str) -> Mistake | None:
    chances, seat = pig_odds.move_chances(view), view.seat or 0
    best = max(chances, key=chances.__getitem__)
    cost = chances[best] - chances[played]
    if cost < _LEAST_CHANCE:
        return None
    rival = max(score for other, score in enumerate(view.scores) if other not in (seat, *view.out))
    sentence = (
        f"{'Held' if played == 'hold' else 'Risked'} {view.turn_total} at {view.scores[seat]} to "
        f"{rival}: {best}ing wins {chances[best]:.1%}, not {chances[played]:.1%}."
    )
    return Mistake(at, seat, played, best, cost, sentence)


def _blackjack_mistake(at: int, view: BlackjackView, played: str) -> Mistake | None:
    seat = view.seat or 0
    if played == "leave":
        return None
    if view.phase == "bets":
        bet, pairs = stakes(Blackjack.parse(played)[1:])
        best, cost = f"bet {bet}", pairs * pairs_edge(view.decks)
        what = f"{money(pairs)} on pairs"
    else:
        player, values = view.players[seat], blackjack.move_values(view)
        best = max(values, key=values.__getitem__)
        cost = (values[best] - values[played]) * player.bet
        hand = player.hands[view.active_hand]
        total = f"soft {hand.total}" if hand.soft else hand.total
        what = f"{played}, not {best}, on {total} against {view.dealer.cards[0][0]}"
    if cost < _LEAST_CHIPS:
        return None
    sentence = f"Round {view.rounds_paid + 1}: {what} costs {money(round(cost, 2))}."
    return Mistake(at, seat, played, best, cost, sentence)


def _costliest(mistakes: list[Mistake]) -> tuple[Mistake, ...]:
    """A few for every seat, so that a weak bot's blunders do not crowd out a person's."""
    kept, counts = [], Counter[int]()
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.cost):
        counts[mistake.seat] += 1
        if counts[mistake.seat] <= _MISTAKES_A_SEAT:
            kept.append(mistake)
    return tuple(kept)
