"""A game left on the contracts of a released version is finished there by every later one."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from parlour.chain.artifacts import CONTRACTS, Artifact, shipped
from parlour.chain.errors import ChainError
from parlour.node.node import Node
from parlour.table.terms import Terms

FIXTURES = Path(__file__).parents[1] / "fixtures"


def released(name):
    data = json.loads((FIXTURES / "contracts-1" / f"{name}.json").read_text())
    codes = (bytes.fromhex(data[key]) for key in ("creation_code", "runtime_code"))
    return Artifact(name, data["abi"], *codes)


@pytest.fixture
def network(home, anvil):
    """The chain on which the first release left a game of Pig for three, and its data folder."""
    shutil.copytree(FIXTURES / "home-1-on-chain", home)
    ledger = Node(home).ledger(anvil.uri)
    for name in CONTRACTS:
        ledger.chain.send(ledger.wallet, b"", released(name).creation_code)
    return f"--network {anvil.uri}"


@pytest.mark.parametrize("name", CONTRACTS)
def test_abi_has_changed_only_by_addition(name):
    assert [entry for entry in released(name).abi if entry not in shipped(name).abi] == []


@pytest.mark.parametrize(
    ("typed", "ending", "winners"),
    [("r\nh\n" * 99, "finished", 1), ("resign\n", "resigned", 0)],
    ids=["played out", "resigned"],
)
def test_old_game_ends_under_the_old_rules_after_an_upgrade(
    parlour, network, home, tmp_path, typed, ending, winners
):
    path = home / "deployments" / "31337.json"
    old = json.loads(path.read_text())["contracts"]
    assert parlour(f"deploy {network}").status == 0
    kept = json.loads(path.read_text())
    assert kept["contracts"]["Pig"] != old["Pig"]
    known = [*kept["contracts"].values(), *kept["earlier"]]
    assert {each["address"] for each in old.values()} <= {each["address"] for each in known}

    record = tmp_path / "record.json"
    assert (
        len(parlour(f"resume {network} --json --record {record}", typed).json["winners"]) == winners
    )
    assert json.loads(record.read_text())["terms"]["rules"] == old["Pig"]["address"].lower()
    assert "recorded the same result" in parlour(f"verify {record} {network}").out
    assert parlour(f"play darts --seat bot --seat bot --mode signed {network}").status == 0

    for file in home.glob("parlour.sqlite*"):
        file.unlink()
    rebuilt = parlour(f"history --rebuild {network} --json").lines
    assert {row["game"]: row["ending"] for row in rebuilt} == {"pig": ending, "darts": "finished"}


def test_new_table_and_new_referee_need_the_newest_code(network, home, anvil):
    node = Node(home)
    ledger, (sitting,) = node.ledger(anvil.uri), node.store.journals.unfinished()
    terms = Terms.from_json(sitting.setup["terms"])
    assert ledger.referee(terms).version == 1
    with pytest.raises(ChainError, match=r"earlier \w+ contract"):
        ledger.referee(terms, is_new=True)
    newest = replace(terms, venue=ledger.venue(terms.game))
    assert ledger.referee(newest, is_new=True).contract.holds_expected_code()
    with pytest.raises(ChainError, match="does not hold Parlour's Pig"):
        ledger.referee(replace(terms, venue=terms.venue._replace(rules=terms.venue.referee)))
