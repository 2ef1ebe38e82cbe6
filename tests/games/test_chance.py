"""Random words must give dice, darts, cards and the toss their true odds.

Sampling misses a bias of a percent or two, so the proof is exact, in three parts: uniform numbers
give the true odds, a word gives uniform numbers, and Solidity draws what Python does.
"""

from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import product

import pytest

from parlour.games.darts.dart import BOARD
from parlour.table.crypto import keccak
from parlour.table.draws import WordStream
from parlour.table.state import draw_outcomes
from tests.support.matches import played

SAMPLES = 20_000
DICE = {f"dice {a} {b}": 1 for a, b in product(range(1, 7), repeat=2)}
DARTS = {
    f"dart {dart}": 1 if dart.multiplier > 1 else 19 if dart.section == 25 else 18 for dart in BOARD
}
CARDS = {f"card {rank}{suit}": 2 for rank in "A23456789TJQK" for suit in "SHDC"} | {"card 2S": 1}
del CARDS["card AS"]

each_chance = pytest.mark.parametrize(
    ("name", "options", "moves", "ways"),
    [
        ("pig", {}, "roll", DICE),
        ("darts", {}, "throw", DARTS),
        ("battleship", {}, "place hidden, place hidden", {"toss 0": 1, "toss 1": 1}),
        ("blackjack", {"decks": 2}, "bet 1, card AS, card AS, card 2S, decline, hit", CARDS),
    ],
    ids=["pig", "darts", "battleship", "blackjack"],
)


class Script:
    """Gives these numbers, and then says what bound was asked for next."""

    class Ended(Exception):
        pass

    def __init__(self, numbers):
        self._numbers = list(numbers)

    def randrange(self, stop):
        if not self._numbers:
            raise Script.Ended(stop)
        return self._numbers.pop(0)


def exact_odds(game, draws, numbers=()):
    """Each outcome's chance of coming within this many uniform numbers."""
    try:
        return Counter({game.words(game.outcome(Script(numbers))): Fraction(1)})
    except Script.Ended as ended:
        (stop,), odds = ended.args, Counter()
    for number in range(stop if len(numbers) < draws else 0):
        for words, chance in exact_odds(game, draws, (*numbers, number)).items():
            odds[words] += chance / stop
    return odds


def assert_fits(counts, ways):
    """Pearson's test, failing a true mapping less than once in a million."""
    assert set(counts) == set(ways)
    scale = sum(counts.values()) / sum(ways.values())
    statistic = sum((counts[key] - n * scale) ** 2 / (n * scale) for key, n in ways.items())
    freedom = len(ways) - 1
    assert statistic < freedom + 5 * (2 * freedom) ** 0.5 + 16


def streams():
    return (WordStream(keccak(index.to_bytes(4))) for index in range(SAMPLES))


@each_chance
def test_uniform_numbers_give_exactly_the_true_odds(name, options, moves, ways):
    odds = exact_odds(played(name, moves, **options).game, draws=2)
    # Only a card that has left the shoe is ever drawn again: three of 104, twice running.
    undecided = Fraction(3, 104) ** 2 if name == "blackjack" else 0
    share = (1 - undecided) / Fraction(sum(ways.values()))
    assert odds == {words: count * share for words, count in ways.items()}


@pytest.mark.parametrize("stop", [2, 6, 20, 21, 52, 416])
def test_a_number_is_the_remainder_of_the_whole_word(stop):
    """So its chance is within 2**-256 of uniform. The next word is this one's hash."""
    for value in (*(1 << bit for bit in range(256)), 2**256 - 1):
        word = value.to_bytes(32)
        stream = WordStream(word)
        assert stream.randrange(stop) == value % stop
        assert stream.randrange(stop) == int.from_bytes(keccak(word)) % stop


@each_chance
def test_solidity_draws_what_python_does(contracts, name, options, moves, ways):
    before = played(name, moves, **options).game
    # A word for every outcome, since a few words would miss the inner bull.
    giving = {before.words(before.outcome(WordStream(n.to_bytes(32)))): n for n in range(SAMPLES)}
    assert set(giving) == set(ways)
    for value in (*range(21), *giving.values(), 2**255, 2**256 - 1):
        game, word = deepcopy(before), value.to_bytes(32)
        assert draw_outcomes(game, word)[0] in ways
        assert contracts[game.title].call("draw", before.encode(), word) == game.encode()


@each_chance
def test_real_words_give_the_true_odds(name, options, moves, ways):
    game = played(name, moves, **options).game
    assert_fits(Counter(game.words(game.outcome(stream)) for stream in streams()), ways)


def test_draws_from_one_word_are_independent():
    triples = Counter(tuple(stream.randrange(4) for _ in range(3)) for stream in streams())
    assert_fits(triples, dict.fromkeys(product(range(4), repeat=3), 1))
