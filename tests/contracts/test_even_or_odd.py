import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import ape
import pytest
from web3 import Web3

ROOT = Path(__file__).parents[2]
CHOICES = {"ODD": 1, "EVEN": 2}


@pytest.fixture
def game(project, accounts, contracts):
    """After `contracts`, which compiles afresh and sets up the reports."""
    return accounts[0].deploy(project.EvenOrOdd)


@pytest.fixture
def ann(accounts):
    return accounts[1]


def predict(time, side):
    bits = Web3.solidity_keccak(["uint256", "uint8"], [time, CHOICES[side]])[-1]
    return (bits & 1) + (bits >> 1 & 1)


def time_when_cpu_plays(chain, side, number):
    start = chain.pending_timestamp + 100
    return next(time for time in range(start, start + 999) if predict(time, side) == number)


def test_nothing_is_chosen_at_first(game, ann):
    assert game.choice(sender=ann) == 0
    assert game.textChoice(sender=ann) == game.lastResult(sender=ann) == ""


@pytest.mark.parametrize("side", CHOICES)
def test_choice_stays_after_a_game(game, ann, side):
    game.choose(side, sender=ann)
    game.play(0, sender=ann)
    assert (game.choice(sender=ann), game.textChoice(sender=ann)) == (CHOICES[side], side)


@pytest.mark.parametrize("side", ["", "even", "Odd", " EVEN", "EVENS", "2"])
def test_choose_takes_only_the_two_words(game, ann, side):
    with ape.reverts("Choose EVEN or ODD"):
        game.choose(side, sender=ann)


@pytest.mark.parametrize("number", [0, 3])
def test_play_without_a_choice_asks_for_one(game, ann, number):
    with ape.reverts("Choose EVEN or ODD"):
        game.play(number, sender=ann)


@pytest.mark.parametrize("number", [3, 255])
def test_play_above_two_is_refused(game, ann, number):
    game.choose("ODD", sender=ann)
    with ape.reverts("Play 0, 1, or 2"):
        game.play(number, sender=ann)


@pytest.mark.parametrize("side", CHOICES)
@pytest.mark.parametrize("cpu", range(3))
def test_every_result_is_stored_and_emitted(game, ann, chain, side, cpu):
    game.choose(side, sender=ann)
    for number in range(3):
        chain.pending_timestamp = time_when_cpu_plays(chain, side, cpu)
        (event,) = game.play(number, sender=ann).events
        won = ((number + cpu) % 2 == 0) == (side == "EVEN")
        winner = "Player" if won else "CPU"
        text = f"Winner: {winner} | Choice: {side} | Player played: {number} | CPU played: {cpu}"
        assert (event.player, event.won, event.result) == (ann, won, text)
        assert game.lastResult(sender=ann) == text


def test_play_returns_its_text(game, ann):
    game.choose("EVEN", sender=ann)
    assert " | Choice: EVEN | Player played: 2 | CPU played: " in game.play.call(2, sender=ann)


def test_last_result_outlives_a_new_choice(game, ann):
    game.choose("EVEN", sender=ann)
    game.play(1, sender=ann)
    game.choose("ODD", sender=ann)
    assert "Choice: EVEN" in game.lastResult(sender=ann)


def test_two_players_do_not_disturb_each_other(game, ann, accounts):
    bob = accounts[2]
    game.choose("EVEN", sender=ann)
    with ape.reverts("Choose EVEN or ODD"):
        game.play(1, sender=bob)
    game.choose("ODD", sender=bob)
    game.play(2, sender=ann)
    assert game.lastResult(sender=bob) == ""
    game.play(1, sender=bob)
    assert "Choice: EVEN | Player played: 2" in game.lastResult(sender=ann)
    assert "Choice: ODD | Player played: 1" in game.lastResult(sender=bob)


def test_cpu_plays_one_half_of_the_time_so_the_odds_are_even(contracts, evm):
    game, wallet = contracts["EvenOrOdd"], evm.funded_wallet(1)
    game.send(wallet, "choose", "EVEN")
    evm.set_next_time(4_000_000_000)
    numbers, wins = Counter(), 0
    for _ in range(200):
        won, text = game.event_data("Played", game.send(wallet, "play", 0).logs[0])
        numbers[text[-1]] += 1
        wins += won
    # Three standard deviations. With `% 3`, this choice would win 133 times.
    assert abs(wins - 100) < 22
    assert abs(numbers["0"] - 50) < 19
    assert abs(numbers["2"] - 50) < 19


def test_whoever_knows_the_block_time_always_wins(game, ann, chain):
    game.choose("EVEN", sender=ann)
    for _ in range(12):
        time = chain.pending_timestamp + 60
        chain.pending_timestamp = time
        assert game.play(predict(time, "EVEN"), sender=ann).events[0].won


@pytest.mark.parametrize(
    ("solc", "openzeppelin", "version"),
    [("solc-oldest", "openzeppelin-oldest", "0.8.12"), ("solc", "@openzeppelin/contracts", "0.8.")],
)
def test_the_file_alone_compiles_as_in_remix(solc, openzeppelin, version):
    request = {
        "language": "Solidity",
        "sources": {"EvenOrOdd.sol": {"content": (ROOT / "contracts/EvenOrOdd.sol").read_text()}},
        "settings": {
            "remappings": [f"@openzeppelin/contracts/={openzeppelin}/"],
            "outputSelection": {"EvenOrOdd.sol": {"*": ["evm.bytecode.object", "metadata"]}},
        },
    }
    reply = subprocess.check_output(
        ["node", ROOT / "tools/solc.cjs", "--standard-json", "--base-path", ROOT / "node_modules"],
        input=json.dumps(request).encode(),
        env=os.environ | {"PARLOUR_SOLC_PACKAGE": solc},
    )
    output = json.loads(reply)
    ours = [
        e for e in output.get("errors", []) if e["severity"] == "error" or "EvenOrOdd" in str(e)
    ]
    assert ours == []
    compiled = output["contracts"]["EvenOrOdd.sol"]["EvenOrOdd"]
    assert compiled["evm"]["bytecode"]["object"]
    assert json.loads(compiled["metadata"])["compiler"]["version"].startswith(version)
