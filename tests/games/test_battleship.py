import random

import pytest

from parlour.errors import MalformedMove
from parlour.games.battleship import Battleship
from parlour.games.battleship.fleet import SHIPS, SQUARE_NAMES
from parlour.testing.twins import Twins, refusal_of

FLEET = "place A1h B1h C1h D1h E1h"
READY = f"{FLEET}, {FLEET}, toss 0,"
SHIP_SQUARES = [
    f"{row}{column + 1}"
    for row, ship in zip("ABCDE", SHIPS, strict=True)
    for column in range(ship.length)
]
WATER = [name for name in SQUARE_NAMES if name not in SHIP_SQUARES]


def secret(words):
    return Battleship.parse(words)[1:]


@pytest.mark.parametrize("ship", range(5))
@pytest.mark.parametrize("direction", "hv")
def test_each_ship_fits_up_to_the_edge_and_no_further(replay, ship, direction):
    def with_ship_from(start):
        placements = FLEET.split()
        corner = f"J{start + 1}" if direction == "h" else f"{'ABCDEFGHIJ'[start]}10"
        placements[ship + 1] = corner + direction
        return replay("battleship", " ".join(placements))

    last = 10 - SHIPS[ship].length
    assert with_ship_from(last)["to_move"] == 1
    assert (
        with_ship_from(last + 1)["error"]
        == f"The {SHIPS[ship].name} does not fit on the grid there."
    )


def test_ship_may_point_down_from_the_first_square(replay):
    assert replay("battleship", "place A1v A2v A3v A4v A5v")["to_move"] == 1


@pytest.mark.parametrize("square", SHIP_SQUARES[:-2])
def test_a_ship_cannot_start_on_any_other(replay, square):
    result = replay("battleship", f"place A1h B1h C1h D1h {square}v")
    assert result == {"error": "The patrol boat would lie on another ship.", "at": 0}


@pytest.mark.parametrize(
    ("moves", "at"),
    [
        ("place A1h B1h C1h D1h", 0),
        (f"{FLEET} F1h", 0),
        ("place A1h B1h C1h D1h K1h", 0),
        ("place A1h B1h C1h D1h E1", 0),
        ("fire A1", 0),
        (f"{FLEET}, toss 0", 1),
        (f"{FLEET}, {FLEET}, {FLEET}", 2),
        (f"{FLEET}, {FLEET}, toss 2", 2),
        (f"{READY} fire A11", 3),
        (f"{READY} fire A0", 3),
        (f"{READY} answer hit", 3),
        (f"{READY} fire J1, fire J1, fire J1", 5),
        (f"{READY} fire A1, fire A1, fire A2, fire A1", 6),
    ],
)
def test_wrong_move_is_refused_at_its_index(replay, moves, at):
    assert replay("battleship", moves)["at"] == at


@pytest.mark.parametrize("first", [0, 1])
def test_seventeenth_hit_wins(replay, first):
    shots = [f"fire {square}" for pair in zip(SHIP_SQUARES, WATER, strict=False) for square in pair]
    opening = [FLEET, FLEET, f"toss {first}"]
    assert not replay("battleship", opening + shots[:-2])["over"]
    result = replay("battleship", opening + shots[:-1])
    assert (result["winners"], result["scores"][first], result["scores"][1 - first]) == (
        [first],
        17,
        0,
    )


def shoot_out(contracts, shots_at_winner, answers):
    """Seat 0 sinks seat 1's fleet while giving these answers. It is then due to open its own."""
    twins = Twins(contracts["Battleship"], Battleship.start())
    twins.both("seal")
    twins.both("seal")
    twins.both("play", Battleship.parse("toss 0"))
    returns = list(zip(shots_at_winner, answers, strict=True))
    returns += [(square, "miss") for square in WATER[-16:]]
    for turn, square in enumerate(SHIP_SQUARES):
        twins.both("play", Battleship.parse(f"fire {square}"))
        twins.both("play", twins.python.answer(secret(FLEET)))
        if turn < 16:
            for words in (f"fire {returns[turn][0]}", f"answer {returns[turn][1]}"):
                assert twins.both("play", Battleship.parse(words)) is None
    return twins


@pytest.mark.parametrize(
    ("shots", "answers", "opened", "winner"),
    [
        (["E2", "A1", "E1"], ["hit", "hit", "sunk patrol boat"], FLEET, 0),
        (["A2", "A3", "A4", "A5", "A1"], [*["hit"] * 4, "sunk aircraft carrier"], FLEET, 0),
        (["A1"], ["miss"], FLEET, 1),
        (["F1"], ["hit"], FLEET, 1),
        (["E1", "E2"], ["hit", "hit"], FLEET, 1),
        (["E1"], ["sunk patrol boat"], FLEET, 1),
        (["E1", "E2"], ["sunk patrol boat", "hit"], FLEET, 1),
        (["E1", "E2", "A1"], ["hit", "hit", "sunk patrol boat"], FLEET, 1),
        (["C1", "C2", "C3"], ["hit", "hit", "sunk destroyer"], FLEET, 1),
        ([], [], "place A1h A1h A1h A1h A1h", 1),
        ([], [], "place A1h B1h C1h D1h E10h", 1),
    ],
    ids=[
        "honest",
        "honest, with only square 0 left afloat",
        "hit called a miss",
        "miss called a hit",
        "sinking hidden",
        "sinking invented",
        "sinking too early",
        "sinking too late",
        "wrong ship named",
        "ships stacked",
        "ship off the grid",
    ],
)
def test_audit_passes_only_a_legal_fleet_and_true_answers(
    contracts, shots, answers, opened, winner
):
    twins = shoot_out(contracts, shots, answers)
    assert twins.both("open", secret(opened)) is None
    assert twins.solidity.winners == (winner,)


@pytest.mark.parametrize("ships", [0, 4, 6])
def test_fleet_with_too_few_ships_or_too_many_loses(contracts, ships):
    twins = shoot_out(contracts, [], [])
    assert twins.both("open", secret(FLEET).ljust(6, b"\x32")[:ships]) is None
    assert twins.solidity.winners == (1,)


def test_eighty_fourth_miss_and_second_sinking_are_refused(contracts):
    twins = Twins(contracts["Battleship"], Battleship.start())
    twins.both("seal")
    twins.both("seal")
    twins.both("play", Battleship.parse("toss 0"))

    def say(words):
        return twins.both("play", Battleship.parse(words))

    for square in SQUARE_NAMES[:83]:
        assert not any(map(say, [f"fire {square}", "answer miss"] * 2))
    say("fire J10")
    assert say("answer miss") == ("TooManyMisses", ())
    assert not any(map(say, ["answer sunk submarine", "fire J10", "answer hit", "fire J9"]))
    assert say("answer sunk submarine") == ("AlreadySunk", (2,))


def test_hidden_fleet_makes_its_answers_moves_of_the_record(replay):
    moves = f"{FLEET}, place hidden, toss 0, fire J1, answer hit, fire A1"
    assert replay("battleship", moves)["scores"] == [1, 1]


def test_random_fleets_are_legal_and_varied():
    rng = random.Random(0)
    fleets = {Battleship.random_secret(rng) for _ in range(200)}
    assert len(fleets) == 200
    assert not any(refusal_of(Battleship.check_secret, fleet) for fleet in fleets)


def test_random_fleets_reach_every_place_of_the_smallest_ship():
    rng = random.Random(0)
    assert len({Battleship.random_secret(rng)[-1] for _ in range(4000)}) == 180


@pytest.mark.parametrize("words", ["place A1v A2v J1h A10v J9h", "toss 1", "answer sunk submarine"])
def test_words_come_back_from_their_action(words):
    assert Battleship.words(Battleship.parse(words)) == words


@pytest.mark.parametrize("words", ["place A1h", f"{FLEET} F1h", "fire", "fire A1 A2", "toss 0 1"])
def test_wrong_number_of_words_gets_an_example(words):
    with pytest.raises(MalformedMove, match="write it like"):
        Battleship.parse(words)
