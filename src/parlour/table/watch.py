"""What to send to the referee, given its slot, its logs and the chain's time. No I/O."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from parlour.errors import Refusal, counted
from parlour.games.rules import Need, Rules
from parlour.table import messages
from parlour.table.calls import Call, Calls, PostedStep, Slot
from parlour.table.outcome import Outcome, Status
from parlour.table.seat import Seat, is_decision
from parlour.table.transcript import Accusation, OutOfOrder, Resignation, Transcript

PATIENCE = 90.0
"""Seconds to wait for another node before taking the game to the referee."""
NUDGE = Call("nudge", ())
"""Any transaction at all, so that a chain that mines no empty blocks learns the time."""

_SEALING_PATIENCE = 3
"""Placing a fleet takes a person several times as long as a move."""
_HOSTS_HEAD_START = 30
"""Seconds for the host to record an end that nobody could erase meanwhile."""
_IDLE_CHAIN = 30
_STEPS_A_TRANSACTION = 40


class Result(NamedTuple):
    """Where the referee recorded a table."""

    transaction: bytes
    block: int
    proofs: Sequence[Accusation | Resignation] = ()
    is_final: bool = False


class Reading(NamedTuple):
    """A table as one block has it."""

    block: int
    block_time: int
    time: float
    """The chain's time now, which may be well after its latest block."""
    slot: Slot
    posted: Sequence[PostedStep] = ()
    """The latest steps in the log: as many as it takes to reach the slot from the transcript."""
    result: Result | None = None


class Watch:
    """Posts a node's own steps and never another's, so that a cheat cannot run up its bill."""

    def __init__(
        self,
        seat: Seat,
        payer: bytes,
        confirmations: int = 0,
        posts_every_step: bool = False,
    ) -> None:
        self._seat, self._payer = seat, payer
        self._confirmations, self._posts_every_step = confirmations, posts_every_step
        self._said = ""

    def see(
        self,
        reading: Reading,
        waited: float,
        patience: float = PATIENCE,
        is_courteous: bool = False,
    ) -> Call | None:
        """The call to post now, if any. All else that follows is in the seat's effects.

        `waited` is the seconds since the table last moved. If `is_courteous`, a seat that is only
        thinking is left to the person here, who starts the clock with `Seat.go_on_chain`.
        """
        seat, slot = self._seat, reading.slot
        if seat.is_final:
            return None
        if seat.history.outcome and slot.outcome != seat.history.outcome:
            seat.undo_the_outcome()
        self._follow(reading)
        if slot.outcome:
            return self._conclude(reading, slot.outcome)
        if slot.status is Status.UNSEEN:
            return self._open(reading, waited, patience, is_courteous)
        if seat.is_shared:
            seat.go_on_chain("The game has been taken to the chain, and goes on there.")
        return self._defend(reading)

    def _follow(self, reading: Reading) -> None:
        """Learn the steps that others posted. A rival to a known step becomes an accusation."""
        seat, slot = self._seat, reading.slot
        for step in reading.posted:
            # The steps after a rival one do not fit this transcript.
            with suppress(Refusal, OutOfOrder):
                seat.receive(messages.posted(seat.transcript, *step))
        if knows(seat.transcript, slot):
            seat.posted = -1 if slot.status is Status.UNSEEN else slot.n

    def _conclude(self, reading: Reading, outcome: Outcome) -> Call | None:
        seat, result = self._seat, reading.result
        if result is None:
            return None
        if not seat.history.outcome:
            if (missing := result.block + self._confirmations - reading.block) > 0:
                self._say(f"The result is mined; waiting for {counted(missing, 'confirmation')}.")
                return NUDGE if _is_idle(reading) else None
            for proof in result.proofs:
                seat.receive(messages.forfeit(proof))
            rivals = rival_branch(seat.transcript, reading.posted, reading.slot)
            if rivals is None and outcome.status in (Status.FINISHED, Status.TIMED_OUT):
                return None
            rivals = rivals or ()
            seat.conclude(outcome, result.transaction, reading.slot.n - len(rivals), rivals)
        if result.is_final:
            seat.finalise()
        return None

    def _open(
        self, reading: Reading, waited: float, patience: float, is_courteous: bool
    ) -> Call | None:
        """The first transaction of a table that the referee has not seen, if one is due."""
        seat, transcript, terms = self._seat, self._seat.transcript, self._seat.terms
        is_overdue = waited > patience_for(transcript.head.need, patience)
        if reading.block_time > terms.expiry or (is_overdue and not transcript.has_all_consents):
            seat.conclude(Outcome(Status.VOID))
        if seat.history.outcome or not transcript.has_all_consents:
            return None

        expires_soon = reading.time > terms.expiry - 2 * terms.clock
        if (_is_signed_end(transcript) or transcript.forfeit) and not self._posts_every_step:
            is_late = expires_soon or waited > min(patience, _HOSTS_HEAD_START)
            return self._defend(reading) if is_late or self._must_post_the_end() else None
        if expires_soon:
            seat.go_on_chain("The table expires soon, so the game goes to the chain.")
        elif is_overdue and seat.is_shared and seat.deciding is None:
            head = transcript.head
            is_thinking = is_decision(head.need) and transcript.is_checkpoint(head.n)
            if not (is_courteous and is_thinking):
                name = seat.names[seat.awaited]
                seat.go_on_chain(f"{name} is not answering, so the game goes to the chain.")
        return self._defend(reading) if seat.history.on_chain else None

    def _must_post_the_end(self) -> bool:
        """With three seats or more, a forfeit that reached the referee first would erase a win."""
        seat, transcript = self._seat, self._seat.transcript
        has_won = bool(seat.local.intersection(transcript.head.game.winners))
        is_at_risk = has_won and len(seat.terms.seats) > 2
        return seat.relays or is_at_risk or isinstance(transcript.forfeit, Accusation)

    def _defend(self, reading: Reading) -> Call | None:
        seat, transcript, slot = self._seat, self._seat.transcript, reading.slot
        calls = Calls(transcript, self._payer, slot)
        is_known = knows(transcript, slot)
        if self._posts_every_step and is_known and (call := self._advance(reading, calls, 0)):
            return call
        if _is_signed_end(transcript):
            return calls.finish()
        if proof := transcript.forfeit:
            if isinstance(proof, Accusation):
                self._say(f"{seat.names[proof.seat]} signed two rival moves; accusing.")
            return calls.forfeit(proof)
        if not is_known:
            return None
        if call := self._advance(reading, calls, transcript.latest_checkpoint()):
            return call
        state = transcript.state(slot.n)
        if state.due_seat in seat.local and state.need not in (None, Need.OVER):
            return None
        if reading.block_time > slot.deadline:
            self._say("The clock has run out; claiming the result.")
            return calls.time_out()
        return NUDGE if reading.time > slot.deadline + 1 and _is_idle(reading) else None

    def _advance(self, reading: Reading, calls: Calls, checkpoint: int) -> Call | None:
        """Post the checkpoint if the referee is behind it, and this node's next steps."""
        seat, slot = self._seat, reading.slot
        start, own = max(slot.n, checkpoint), 0
        is_opening = slot.status is Status.UNSEEN or start > slot.n
        for step in seat.transcript.steps[start : start + _STEPS_A_TRANSACTION]:
            # Only an opening shows a step that was countersigned here, so that a rival comes out.
            signers = step.signatures if is_opening else [step.seat]
            if seat.local.isdisjoint(signers):
                break
            own += 1
        if not is_opening:
            # A reveal or an answer waits a little for the move after it, to share a transaction.
            has_time = slot.deadline - reading.time > seat.terms.clock * 3 / 4
            if not own or (seat.is_shared and seat.deciding is not None and has_time):
                return None
        return calls.advance(own, by_checkpoint=checkpoint > 0)

    def _say(self, notice: str) -> None:
        if notice != self._said:
            self._said = notice
            self._seat.say(notice)


def patience_for(need: Need | None, patience: float) -> float:
    return patience * (_SEALING_PATIENCE if need is Need.SEAL else 1)


def dispute_gas(game: Rules, result_gas: int) -> int:
    """What one node could pay if a very long game were dragged through the chain."""
    # A seat sends at most a transaction a decision, whose price follows the size of the state.
    transaction = 60_000 + 4_000 * game.seats + 150 * len(game.encode())
    return 3 * result_gas + game.most_decisions() * transaction


def knows(transcript: Transcript, slot: Slot) -> bool:
    """Whether the referee's state, if it has one, is one of this transcript's."""
    if not any(slot.digest):
        return True
    return slot.n <= transcript.head.n and transcript.state(slot.n).hash.startswith(slot.digest)


def rival_branch(
    transcript: Transcript, posted: Sequence[PostedStep], slot: Slot
) -> Sequence[PostedStep] | None:
    """The last of the posted steps, which lead from the transcript to the referee's state."""
    if knows(transcript, slot):
        return ()
    for start in reversed(range(len(posted))):
        if posted[start].n - 1 > transcript.head.n:
            continue
        state = transcript.state(posted[start].n - 1)
        with suppress(Refusal):
            for step in posted[start:]:
                state = state.after(step.payload)
            if state.hash.startswith(slot.digest):
                return posted[start:]
    return None


def _is_signed_end(transcript: Transcript) -> bool:
    return transcript.head.need is Need.OVER and transcript.is_checkpoint(transcript.head.n)


def _is_idle(reading: Reading) -> bool:
    return reading.time - reading.block_time > _IDLE_CHAIN
