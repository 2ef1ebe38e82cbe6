"""Around one table: starting its guard, then the record, the review and the result."""

import json
import os
import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from parlour.chain.types import Receipt
from parlour.console.story import ending_lines
from parlour.console.table_console import TableConsole
from parlour.console.terminal import Quit, Terminal
from parlour.errors import ParlourError, quoted
from parlour.files import StorageError, write_file
from parlour.games.record import Record
from parlour.node.ledger import Ledger
from parlour.node.net.gathering import Gathering
from parlour.node.node import Node
from parlour.node.table import Table


class RecordFile:
    """Holds every game of one run of the command, one a line."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.is_dir() or not os.access(self.path.parent, os.W_OK):
            raise ParlourError(f"A record cannot be written to {quoted(str(path), 200)}.")
        self._lines: dict[str, str] = {}

    def save(self, game: str, record: object) -> None:
        self._lines[game] = json.dumps(record) + "\n"
        write_file(self.path, "".join(self._lines.values()), 0o644)


class Sitting:
    """One run of a command that plays tables."""

    def __init__(
        self, node: Node, record: Path | None, as_json: bool, seed: int | None = None
    ) -> None:
        self.node, self.as_json = node, as_json
        self.terminal = Terminal()
        self.record = RecordFile(record) if record else None
        self.rng = random.SystemRandom() if seed is None else random.Random(seed)
        self._receipts: list[Receipt] = []
        self._last: dict[str, object] = {}

    @property
    def notes(self) -> dict[str, object]:
        """What `resume` needs in order to go on as this command would have."""
        return {"record": str(self.record.path)} if self.record else {}

    def ledger(self, network: str, account: str | None) -> Ledger:
        if self.terminal.is_live:
            self.terminal.print("Connecting to the chain…", style="dim")
        return self.node.ledger(network, account)

    def play(self, table: Table, gathering: Gathering | None = None) -> None:
        """Show the table until its result is recorded."""
        guard = self.node.guard(table)
        is_seeded_safely = guard is None or guard.is_instant
        rng = self.rng if is_seeded_safely else random.SystemRandom()
        console = TableConsole(self.terminal, table, guard, rng, gathering)
        stop = threading.Event()
        if guard and gathering:
            threading.Thread(target=guard.run, args=[stop], daemon=True).start()
        try:
            with self._keeping(table):
                console.run()
        finally:
            stop.set()
        self._review(table)
        self.terminal.print(*ending_lines(table.history, console.screen))
        self.report(table.history.winners, table.view().scores, table.history.receipts)

    def report(
        self, winners: Sequence[int], scores: Sequence[float], receipts: list[Receipt]
    ) -> None:
        self._receipts += receipts
        self._last = {"winners": list(winners), "scores": list(scores)}

    def keep_record(self, game: str, record: object) -> None:
        if self.record:
            self.record.save(game, record)

    def finish(self) -> None:
        if self.as_json and self._last:
            gas = sum(receipt.gas for receipt in self._receipts)
            print(json.dumps(self._last | {"transactions": len(self._receipts), "gas": gas}))

    def wants_another(self, question: str) -> bool:
        return not self.as_json and self.terminal.confirm(question)

    @contextmanager
    def _keeping(self, table: Table) -> Iterator[None]:
        """However the game stops, write its record and say how to go on."""
        try:
            yield
        except (Quit, KeyboardInterrupt, ParlourError):
            if not table.outcome:
                if not table.failure:
                    table.save()
                warning = " The others can claim a timeout meanwhile." * table.setup.is_shared
                self.terminal.print(
                    "", f"'parlour resume' carries on from the last saved move.{warning}"
                )
            # A full disk would fail this too, and the first failure is the one to report.
            with suppress(StorageError):
                self.keep_record(table.journal.id, table.record())
            raise
        self.keep_record(table.journal.id, table.record())

    def _review(self, table: Table) -> None:
        setup, players = table.setup, table.transcript.head.game.players
        if all(setup.bots[seat] for seat in setup.local if seat < players):
            return
        from parlour.bots.review import review
        from parlour.console.advice import review_panel

        if found := review(Record.from_json(table.record())):
            self.terminal.print(review_panel(found, setup.names))
