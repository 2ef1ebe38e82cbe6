"""The promise and the gas bound, for whole tables of the real `Seat`, `Watch` and contracts."""

import os
import secrets
from collections import Counter

import pytest

from parlour.chain.artifacts import from_project
from parlour.chain.contract import Contract
from parlour.chain.deployments import deploy_embedded
from parlour.chain.referee import Referee
from tests.simulation.chain import ANVIL_FLAGS, SimulatedChain
from tests.simulation.table import ACCOUNTS, Table
from tools.anvil import Anvil

STEPS, PARTS = int(os.environ.get("PARLOUR_SIMULATED_STEPS", "0")), 4
SEEDS = {
    0: "accuse crash ACCUSED",
    2: "proceed TIMED_OUT",
    9: "UNSEEN",
    10: "timeOut VOID",
    16: "advanceFor outlived FINISHED",
    23: "dismiss outlived",
    25: "accuse dismiss outlived",
    29: "timeOut outlived",
    30: "resign outlived",
    31: "RESIGNED",
    37: "nudge TIMED_OUT",
    49: "undone finish",
    56: "resign dismiss",
    40530761: "RESIGNED",
    2035716302: "RESIGNED",
    3855792828: "resign dismiss timeOut",
}
"""Each with what it must come to, so that a change cannot quietly make the run a tame one."""


@pytest.fixture(scope="module")
def simulate():
    with Anvil(*ANVIL_FLAGS) as anvil:
        chain = SimulatedChain(anvil.uri)
        addresses = deploy_embedded(chain, from_project)
        referee = Referee(Contract(chain, from_project("Referee"), addresses["Referee"]))
        chain.begin(ACCOUNTS)
        yield lambda seed: Table(chain, referee, addresses, seed)


def run(table, seed):
    try:
        table.run()
    except BaseException as error:
        error.add_note(f"Seed {seed}: add it to SEEDS to run it again.")
        raise
    return table


@pytest.mark.parametrize("seed", SEEDS)
def test_honest_seats_lose_only_by_the_game_and_pay_their_share(simulate, seed):
    assert run(simulate(seed), seed).seen.keys() >= set(SEEDS[seed].split())


def test_seed_decides_everything(simulate):
    first, second = (run(simulate(1), 1) for _ in range(2))
    assert first.nodes[0].journal == second.nodes[0].journal != []


@pytest.mark.skipif(not STEPS, reason="'make fuzz' simulates a million steps.")
@pytest.mark.parametrize("part", range(PARTS))
def test_new_seeds(simulate, part):
    steps, seen = 0, Counter()
    while steps < STEPS / PARTS:
        seed = secrets.randbits(32)
        table = run(simulate(seed), seed)
        steps, seen = steps + table.steps, seen + table.seen
    assert {"accuse", "dismiss", "timeOut", "crash"} <= seen.keys()
