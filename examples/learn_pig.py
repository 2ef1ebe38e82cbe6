"""Learns Pig from random play alone, and measures the result against the solved game.

Fitted Q-iteration: each action's value is a polynomial in the observation, fitted again and again
to the value of the position that followed. Run it with Parlour's extra `rl` installed.
"""

import statistics
import sys
import time
from itertools import product

import numpy as np
from numpy.typing import NDArray

from parlour.bots.pig_solver import duel
from parlour.env import env

GOAL, DEGREE, SWEEPS, ROLL, HOLD = 100, 5, 200, 0, 1
POWERS = [powers for powers in product(range(DEGREE + 1), repeat=3) if sum(powers) <= DEGREE]
Array = NDArray[np.float64]


def features(observations: Array) -> Array:
    """Every product of powers of the turn total, the own score and the other's."""
    total, mine, other = observations.T / GOAL
    scaled = (np.minimum(total, 1 - mine), mine, other)
    powers = [np.vander(2 * column - 1, DEGREE + 1, increasing=True) for column in scaled]
    return np.array([powers[0][:, a] * powers[1][:, b] * powers[2][:, c] for a, b, c in POWERS]).T


def explore(steps: int) -> Array:
    """Rows of: observation, action, next observation, whether it may hold, and how it counts."""
    pig, rng, rows = env("pig"), np.random.default_rng(0), []
    pig.reset(seed=0)
    for whim in rng.random(steps):
        agent, before = pig.agent_selection, pig.last()[0]
        action = HOLD if before["action_mask"][HOLD] and whim < 0.3 else ROLL
        pig.step(action)
        after, reward, is_over, _, _ = pig.last()
        side = 0 if is_over else 1 if pig.agent_selection == agent else -1
        may_hold = after["action_mask"][HOLD]
        rows.append([*before["observation"], action, *after["observation"], may_hold, side, reward])
        if is_over:
            pig.reset()
    return np.array(rows)


def learn(rows: Array) -> Array:
    """The weights of each action's value."""
    before, after = features(rows[:, :3]), features(rows[:, 4:7])
    action, may_hold, side, reward = rows[:, [3, 7, 8, 9]].T
    # A hold that wins is known for sure, so no curve need bend to fit it.
    can_win = (may_hold == 1) & (rows[:, 4] + rows[:, 5] >= GOAL)
    taken = [(action == each) & (reward == 0) for each in (ROLL, HOLD)]
    fits = [np.linalg.pinv(before[chosen]) for chosen in taken]
    weights = np.zeros((2, len(POWERS)))
    for _ in range(SWEEPS):
        roll, hold = weights @ after.T
        best = np.where(can_win, 1, np.where(may_hold, np.maximum(roll, hold), roll))
        target = side * best.clip(-1, 1)
        weights = np.array([fit @ target[chosen] for fit, chosen in zip(fits, taken, strict=True)])
    return weights


def main(steps: int) -> float:
    start = time.process_time()
    weights = learn(explore(steps))
    print(f"Learned from {steps:,} random moves in {time.process_time() - start:.0f} CPU seconds.")
    rest = np.array(list(product(range(GOAL), repeat=2)))
    holds = np.zeros((GOAL, GOAL, GOAL), bool)
    for total in range(1, GOAL):
        roll, hold = weights @ features(np.insert(rest, 0, total, axis=1)).T
        holds[total] = (hold > roll).reshape(GOAL, GOAL)
    best_reply = duel(None, lambda mine, other, total: holds[total, mine, other])
    chance = 1 - statistics.mean(best_reply)
    print(f"Against the perfect reply to it, it wins {chance:.2%}; the solved game wins 50%.")
    return chance


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300_000)
