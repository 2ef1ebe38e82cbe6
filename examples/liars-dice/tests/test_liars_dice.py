import json
from importlib.resources import files
from itertools import product

from liars_dice import LiarsDice

from parlour.games.match import Match
from parlour.testing import Conformance


class TestLiarsDice(Conformance):
    rules = LiarsDice
    games = 4


def test_the_exported_contract_is_the_current_one(project):
    exported = json.loads(files("liars_dice").joinpath("LiarsDice.json").read_text())
    code = project.LiarsDice.contract_type.runtime_bytecode.bytecode
    is_current = exported["runtimeBytecode"]["bytecode"] == code
    assert is_current, "The contract has changed: run 'ape run export'."


def played(moves, **options):
    match = Match(LiarsDice.start(options))
    for move in moves.split(","):
        match.play(move)
    return match


def test_whatever_a_player_shakes_every_pair_of_dice_is_as_likely():
    for shake in ("1 1", "6 6", "2 5"):
        cups = [
            played(
                f"shake {shake} 1 1 1, shake hidden, turn {first} {second} 1 1 1, turn 1 1 1 1 1",
                dice=2,
            )
            .view(0)
            .cups[0]
            for first, second in product(range(1, 7), repeat=2)
        ]
        assert sorted(cups) == list(product(range(1, 7), repeat=2))


def test_whoever_was_wrong_loses_a_die_and_starts_the_next_round():
    shaken = "shake 1 2 3 4 5, shake 1 1 1 1 1, turn 6 6 6 6 6, turn 6 6 1 1 1"
    assert played(shaken).view(0).cups == ((2, 3, 4, 5, 6), (0, 0, 0, 0, 0))
    true, false = (played(f"{shaken}, bid {dice} 3, liar").view() for dice in (4, 5))
    assert (true.scores, true.to_move, false.scores, false.to_move) == ((5, 4), 1, (4, 5), 0)
    assert true.last_showdown.cups == ((2, 3, 4, 5, 6), (2, 2, 3, 3, 3))


def test_the_others_play_on_from_a_new_round_when_one_quits():
    round_of_three = "shake hidden," * 3 + "turn 1 1 1 1 1," * 3 + "bid 2 2"
    view = played(f"{round_of_three}, forfeit 1", players=3).view(2)
    assert (view.scores, view.bid, view.legal) == ((5, 0, 5), None, ("shake",))
    assert played(f"{round_of_three}, forfeit 1, forfeit 2", players=3).view().winners == (0,)
