"""What games cost, from the receipts of tables that a node runs on the embedded chain."""

import random
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from parlour.bots import make_bot
from parlour.chain.networks import EMBEDDED, ape_provider
from parlour.games import GAMES
from parlour.games.blackjack import BlackjackView
from parlour.games.rules import View
from parlour.node.autoplay import Autoplay, Manners
from parlour.node.feed import Played
from parlour.node.node import Node
from parlour.node.runner import TableRunner
from parlour.node.setup import Mode, Player
from parlour.table.calls import Calls, finish_many
from parlour.table.transcript import Transcript

SEED = 1
missed: list[str] = []


class Decision(NamedTuple):
    view: View
    words: str
    gas: int
    """With the answers and draws that followed it."""


class Bench:
    def __init__(self, home: Path) -> None:
        self._node, self._rng = Node(home), random.Random(SEED)
        # As the active provider, it is the node's chain too, so `disputes` can roll it back.
        self._provider = ape_provider(EMBEDDED)
        self._provider.network_manager.active_provider = self._provider
        self._provider.connect()
        self._ledger = self._node.ledger(EMBEDDED)

    def open(
        self, name: str, mode: Mode, rounds: int | None = None, **options: object
    ) -> TableRunner:
        game = GAMES[name].start(options)
        players = [Player("Bot", "best")] * game.players
        return self._node.open_table(game, players, mode, self._ledger, self._rng, rounds=rounds)

    def play(self, table: TableRunner) -> list[Decision]:
        """As the console does: each move is on the chain before the next is made."""
        decisions = []
        table.look()
        gas = spent(table)
        for view, words in self._moves(table):
            table.look()
            decisions.append(Decision(view, words, spent(table) - gas))
            gas = spent(table)
        assert table.snapshot().outcome, table.events()[-1]
        return decisions

    def disputes(self, table: TableRunner) -> list[int]:
        """The gas of a dispute at every step of a game, were that step never countersigned."""
        referee, wallet = self._ledger.referee(table.terms), self._ledger.wallet
        list(self._moves(table))
        played, stalled, costs = table.transcript(), Transcript(table.terms), []
        stalled.consents = played.consents
        for step in played.steps:
            stalled.add_step(step.state.n, step.payload, {step.seat: step.signatures[step.seat]})
            unseen = self._provider.snapshot()
            call = Calls(stalled, wallet.address, referee.slot(table.terms.id)).advance(1)
            costs.append(referee.send(wallet, call).gas)
            self._provider.restore(unseen)
            stalled.add_step(step.state.n, step.payload, step.signatures)
        return costs

    def batch(self, tables: Sequence[TableRunner]) -> int:
        """The gas of one transaction that records all these games."""
        referee, wallet = self._ledger.referee(tables[0].terms), self._ledger.wallet
        finishes = []
        for table in tables:
            list(self._moves(table))
            calls = Calls(table.transcript(), wallet.address, referee.slot(table.terms.id))
            finishes.append(calls.finish())
        receipt = referee.send(wallet, finish_many(finishes))
        assert not referee.skipped(receipt)
        return receipt.gas

    def _moves(self, table: TableRunner) -> Iterator[tuple[View, str]]:
        """Has the bots play, and yields each move with the view that it was chosen from."""
        bots = Autoplay(table.setup, Manners(partial(make_bot, table.terms.game, rng=self._rng)))
        while (before := table.snapshot()).deciding is not None:
            bots.play(table)
            (played, *_) = table.events(before.told)
            assert isinstance(played, Played)
            yield before.view(before.deciding), played.words[0]


def spent(table: TableRunner) -> int:
    return sum(receipt.gas for receipt in table.snapshot().receipts)


def report(what: str, gas: Sequence[int], limit: int = 0, on: Sequence[str] = ()) -> None:
    """The limit applies to each of the figures named in `on`."""
    figures = {"median": statistics.median(gas), "mean": statistics.mean(gas), "most": max(gas)}
    holds = all(figures[name] <= limit for name in on)
    verdict = f"{'ok' if holds else 'MISSED'}: {' and '.join(on)} within {limit:,}" if on else ""
    columns = "".join(f"{figure:>11,.0f}" for figure in figures.values())
    print(f"  {what:<34}{len(gas):>7,}{columns}  {verdict}".rstrip(), flush=True)
    if not holds:
        missed.append(what)


def of(verb: str, games: Sequence[Sequence[Decision]]) -> list[int]:
    return [each.gas for game in games for each in game if each.words.startswith(verb)]


def round_of(decision: Decision) -> int:
    assert isinstance(decision.view, BlackjackView)
    return decision.view.rounds_paid


def on_chain(bench: Bench) -> None:
    tables = [bench.open("battleship", Mode.CHAIN) for _ in range(5)]
    shots = of("fire", list(map(bench.play, tables)))
    report("Battleship shot with its answer", shots, 70_000, ["median"])
    report("Battleship game", list(map(spent, tables)))
    games = [bench.play(bench.open("pig", Mode.CHAIN)) for _ in range(5)]
    report("Pig roll, two seats", of("roll", games), 75_000, ["median"])
    report("Pig hold, two seats", of("hold", games))
    games = [bench.play(bench.open("darts", Mode.CHAIN)) for _ in range(5)]
    report("Darts throw", of("throw", games))
    *moves, _leave = bench.play(bench.open("blackjack", Mode.CHAIN, rounds=500))
    rounds = [sum(each.gas for each in played) for _, played in groupby(moves, round_of)]
    report("Blackjack round, one player", rounds, 250_000, ["median", "mean"])


def signed(bench: Bench) -> None:
    for name, game in GAMES.items():
        tables = [bench.open(name, Mode.SIGNED) for _ in range(5)]
        for table in tables:
            bench.play(table)
            assert len(table.snapshot().receipts) == 1, "An undisputed game takes one transaction."
        report(f"{game.title}, two seats", list(map(spent, tables)), 86_000, ["most"])


def batched(bench: Bench) -> None:
    for name, game in GAMES.items():
        gas = bench.batch([bench.open(name, Mode.SIGNED) for _ in range(10)])
        report(f"{game.title}, two seats", [gas // 10], 65_000, ["most"])


def disputed(bench: Bench) -> None:
    plans: list[tuple[str, dict[str, Any], str]]
    plans = [(name, {}, f"{game.title}, two seats") for name, game in GAMES.items()]
    plans.append(("pig", {"players": 6, "goal": 50}, "Pig, six seats"))
    plans.append(("blackjack", {"players": 6}, "Blackjack, six players and dealer"))
    for name, options, what in plans:
        report(what, bench.disputes(bench.open(name, Mode.SIGNED, **options)), 200_000, ["most"])


SECTIONS = {
    "chain": ("Chain mode", on_chain),
    "signed": ("Signed mode: a whole game", signed),
    "batch": ("Ten signed games at once: each", batched),
    "dispute": ("Opening a dispute", disputed),
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"The parts to measure are {', '.join(SECTIONS)}.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for title, measure in (SECTIONS[name] for name in sys.argv[1:] or SECTIONS):
            print(f"{title:<36}{'Count':>7}{'Median':>11}{'Mean':>11}{'Most':>11}")
            measure(bench)
    sys.exit(bool(missed))
