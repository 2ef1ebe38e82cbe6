"""The best move in a position, and why: in chips or in chances, the move first."""

from dataclasses import dataclass, field

from parlour.bots import battleship, blackjack, pig_odds
from parlour.bots.battleship_odds import heat_map
from parlour.bots.blackjack_odds import house_edge
from parlour.games.battleship import BattleshipView
from parlour.games.battleship.fleet import SQUARE_NAMES
from parlour.games.blackjack import BlackjackView
from parlour.games.blackjack.player import money
from parlour.games.pig import PigView
from parlour.games.rules import Rules, View

_LIKELIEST_LISTED = 5


@dataclass(frozen=True)
class Hint:
    move: str
    why: str
    values: dict[str, float] = field(default_factory=dict)
    """Best move first: the chance of winning in Pig or of a hit, or bets won in blackjack."""
    heat: tuple[float, ...] = ()
    """In Battleship, the chance of a hit on each square."""


def hint(game: type[Rules], view: View) -> Hint | None:
    """None if it is not this seat's move, or if there is nothing to advise."""
    if not view.moves:
        return None
    match view:
        case PigView():
            return _pig(view)
        case BlackjackView():
            return _bet(view) if view.phase == "bets" else _hand(view)
        case BattleshipView():
            return _shot(view)
    return None


def _pig(view: PigView) -> Hint:
    values = _best_first(pig_odds.move_chances(view))
    move, *others = values
    about = "" if pig_odds.is_exact(view) else "about "
    chance = f"{about}{values[move]:.1%} of the time"
    if not others:
        return Hint(move, f"Roll. You must, and from here you win {chance}.", values)
    other = f"{values[others[0]]:.1%} if you {others[0]}"
    return Hint(move, f"{move.title()}. You win {chance}, against {other}.", values)


def _bet(view: BlackjackView) -> Hint:
    move, edge = blackjack.flat_bet(view), house_edge(view.dealer_stands_on)
    bet = int(move.split()[1])
    why = (
        f"Bet {money(bet)}, and nothing on Pairs. The best play {'loses' if edge > 0 else 'wins'} "
        f"about {money(round(100 * abs(edge), 2))} of every $100 bet here."
    )
    return Hint(move, why)


def _hand(view: BlackjackView) -> Hint:
    values = _best_first(blackjack.move_values(view))
    move, second, *_ = values
    best, other = (values[each] * view.players[view.seat or 0].bet for each in (move, second))
    if view.phase == "insurance":
        worth = best if move == "insure" else other
        fate = f"{'wins' if worth > 0 else 'loses'} about {money(round(abs(worth), 2))}"
        return Hint(move, f"{move.title()}. Insurance {fate} on average.", values)
    # Whole chips are easier to read, as long as they tell the two moves apart.
    digits = 0 if min(abs(best), abs(other), best - other) >= 1 else 2
    gain, rival = (money(round(abs(each), digits)) for each in (best, other))
    turn = "losing " if other < 0 <= best else ""
    why = (
        f"{move.title()}. You {'lose' if best < 0 else 'win'} about {gain} on average, "
        f"against {turn}{rival} if you {second}."
    )
    return Hint(move, why, values)


def _shot(view: BattleshipView) -> Hint:
    grid = battleship.target_grid(view)
    heat, square = heat_map(grid), battleship.best_squares(grid)[0]
    hottest = sorted((at for at, chance in enumerate(heat) if chance), key=lambda at: -heat[at])
    values = {battleship.fire(at): heat[at] for at in [square, *hottest[:_LIKELIEST_LISTED]]}
    chance = f"Fire at {SQUARE_NAMES[square]}. It hits about {heat[square]:.0%} of the time"
    if not hottest:
        why = "Fire anywhere. No fleet fits the answers so far, so one of them was false."
    elif heat[square] > max(heat) - 1e-9:
        why = f"{chance}, and no square is likelier."
    else:
        why = f"{chance}, and leaves fewer gaps to search than the likelier squares do."
    return Hint(battleship.fire(square), why, values, heat)


def _best_first(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))
