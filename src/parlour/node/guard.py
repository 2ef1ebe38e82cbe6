"""A table's dealings with the referee: posting its result, and defending its seats."""

import threading
import time
from contextlib import suppress

from parlour.chain.errors import Reverted
from parlour.chain.referee import Referee
from parlour.chain.types import Block, Wallet
from parlour.errors import ParlourError, Refusal
from parlour.games.rules import Need
from parlour.node.feed import Notice
from parlour.node.recorded import rival_branch
from parlour.node.setup import Mode
from parlour.node.table import Table
from parlour.table import messages
from parlour.table.calls import Call, Calls, PostedStep, Slot
from parlour.table.outcome import Outcome, Status
from parlour.table.transcript import Accusation, OutOfOrder

PATIENCE = 90.0
"""Seconds to wait for another node before taking the game to the referee."""
_SEALING_PATIENCE = 3
"""Placing a fleet takes a person several times as long as a move."""
_STEPS_A_TRANSACTION = 40
_REORG_DEPTH = 12
# Somebody else got there first, or the clock has a block to go. The next look sorts it out.
_RACES = ("NotLater", "NotTheCurrentState", "AlreadyRecorded", "ClockStillRunning")


class Guard:
    """Never holds the table's lock while it waits for the chain."""

    def __init__(
        self, table: Table, referee: Referee, wallet: Wallet, patience: float = PATIENCE
    ) -> None:
        self.table, self._referee, self._wallet = table, referee, wallet
        self._chain, self._patience = referee.chain, patience
        self._unread_block = 0 if self._chain.is_embedded else table.setup.first_block
        self._complaint = ""
        self._looking = threading.Lock()

    @property
    def is_instant(self) -> bool:
        """Whether the chain is the embedded one, which mines at once and keeps nothing."""
        return self._chain.is_embedded

    def look(self) -> bool:
        """Read the chain and send whatever is called for. False, with a notice, if that failed."""
        with self._looking:
            try:
                while not self.table.outcome and self._look_once():
                    pass
            except ParlourError as error:
                if isinstance(error, Reverted) and error.name in _RACES:
                    return True
                if str(error) != self._complaint and not self.table.failure:
                    self.table.tell(Notice(str(error)))
                self._complaint = str(error)
                return False
            self._complaint = ""
            return True

    def run(self, stop: threading.Event) -> None:
        """Keep looking until the table is recorded or `stop` is set."""
        wake = threading.Event()

        def wake_if_urgent() -> None:
            if self.table.is_decided or self.table.history.on_chain:
                wake.set()

        self.table.listeners.append(wake_if_urgent)
        interval = 0.25 if self._chain.is_dev else 2
        while not (stop.is_set() or self.table.outcome or self.table.failure):
            wake.clear()
            succeeded = self.look()
            (wake if succeeded else stop).wait(interval)

    def _look_once(self) -> bool:
        """Whether a transaction was sent."""
        block = self._chain.latest()
        slot = self._referee.slot(self.table.terms.id, block.number)
        posted = self._follow(slot, block)
        if slot.outcome:
            self._conclude_if_confirmed(slot, block, posted)
            return False
        # An idle development chain makes no blocks, so its latest time falls behind.
        now = max(block.time, time.time())
        if slot.status is Status.RUNNING and self.table.setup.is_shared:
            self.table.deadline = time.time() + slot.deadline - now
            self.table.go_on_chain("The game has been taken to the chain, and goes on there.")
        with self.table.lock:
            if self.table.failure:
                raise self.table.failure
            call = (
                self._choose(slot, now)
                if slot.status is Status.RUNNING
                else self._open(slot, block, now)
            )
        if call:
            self.table.note_posted(call.function, self._referee.send(self._wallet, call))
        return call is not None

    def _follow(self, slot: Slot, block: Block) -> list[PostedStep]:
        """Learn the steps that others posted. A rival to a known step becomes an accusation.

        Returns those steps if they took the referee to a state that this table does not have.
        """
        posted: list[PostedStep] = []
        if not self._knows(slot):
            table = self.table.terms.id
            posted += self._referee.posted_steps(table, self._unread_block, block.number)
        for step in posted:
            # The steps after a rival one do not fit this transcript.
            with self.table.lock, suppress(Refusal, OutOfOrder):
                self.table.receive(messages.posted(self.table.transcript, *step))
        if not self._knows(slot):
            return posted
        if not slot.outcome:
            self._unread_block = max(self._unread_block, block.number - _REORG_DEPTH)
        return []

    def _knows(self, slot: Slot) -> bool:
        with self.table.lock:
            transcript = self.table.transcript
            if slot.digest == bytes(len(slot.digest)):
                return True
            return slot.n <= transcript.head.n and transcript.state(slot.n).hash.startswith(
                slot.digest
            )

    def _conclude_if_confirmed(self, slot: Slot, block: Block, posted: list[PostedStep]) -> None:
        table = self.table.terms.id
        for recorded in self._referee.results(self._unread_block, block.number, table):
            if block.number - recorded.log.block >= self._chain.confirmations:
                for proof in self._referee.posted_forfeits(table, recorded.log.block):
                    self.table.receive(messages.forfeit(proof))
                with self.table.lock:
                    rivals = rival_branch(self.table.transcript, posted, slot)
                shared = slot.n - len(rivals)
                self.table.conclude(recorded.outcome, recorded.log.transaction, shared, rivals)

    def _open(self, slot: Slot, block: Block, now: float) -> Call | None:
        """The first transaction of a table that the referee has not seen, if one is due."""
        table, transcript, terms = self.table, self.table.transcript, self.table.terms
        is_sealing = transcript.head.need is Need.SEAL
        patience = self._patience * (_SEALING_PATIENCE if is_sealing else 1)
        waited_enough = time.monotonic() - table.last_progress > patience
        if block.time > terms.expiry or (waited_enough and not transcript.has_all_consents):
            table.conclude(Outcome(Status.VOID))
        if table.outcome or not transcript.has_all_consents:
            return None

        expires_soon = now > terms.expiry - 2 * terms.clock
        if self._has_ending() and table.setup.mode is not Mode.CHAIN:
            is_urgent = expires_soon or isinstance(transcript.forfeit, Accusation)
            return (
                self._choose(slot, now)
                if table.setup.is_host or waited_enough or is_urgent
                else None
            )
        if expires_soon:
            table.go_on_chain("The table expires soon, so the game goes to the chain.")
        elif waited_enough and table.setup.is_shared and table.deciding is None:
            table.go_on_chain(f"{self._awaited()} is not answering, so the game goes to the chain.")
        return self._choose(slot, now) if table.history.on_chain else None

    def _choose(self, slot: Slot, now: float) -> Call | None:
        table, transcript = self.table, self.table.transcript
        head, calls = transcript.head, Calls(transcript, self._wallet.address, slot)
        is_behind = slot.status is Status.UNSEEN or slot.n < head.n
        if table.setup.mode is Mode.CHAIN and is_behind and self._knows(slot):
            return calls.advance(_STEPS_A_TRANSACTION, by_checkpoint=False)
        if head.need is Need.OVER and transcript.is_checkpoint(head.n):
            return calls.finish()
        if transcript.forfeit:
            if isinstance(transcript.forfeit, Accusation):
                cheat = table.setup.names[transcript.forfeit.seat]
                self._say(f"{cheat} signed two rival moves; accusing.")
            return calls.forfeit(transcript.forfeit)
        if not self._knows(slot):
            return None
        if is_behind:
            return calls.advance(_STEPS_A_TRANSACTION)
        if now > slot.deadline and table.deciding is None:
            self._say("The clock has run out; claiming the result.")
            return calls.time_out()
        return None

    def _has_ending(self) -> bool:
        """Whether one transaction would record the table."""
        transcript = self.table.transcript
        is_signed = transcript.head.need is Need.OVER and transcript.is_checkpoint(
            transcript.head.n
        )
        return is_signed or transcript.forfeit is not None

    def _awaited(self) -> str:
        transcript, names = self.table.transcript, self.table.setup.names
        if transcript.is_checkpoint(transcript.head.n):
            return names[transcript.head.due_seat]
        signed = transcript.steps[-1].signatures
        return next(name for seat, name in enumerate(names) if seat not in signed)

    def _say(self, text: str) -> None:
        if Notice(text) not in self.table.feed[-3:]:
            self.table.tell(Notice(text))
