"""The referee's side of a table, as plain data: what it stores, and the calls that it takes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from parlour.table.outcome import Outcome, Status
from parlour.table.state import State
from parlour.table.terms import Terms
from parlour.table.transcript import Accusation, Resignation, Step, Transcript


class Slot(NamedTuple):
    """What the referee stores for a table."""

    status: Status
    winners: tuple[int, ...]
    forfeiter: int
    n: int
    deadline: int
    digest: bytes

    @property
    def outcome(self) -> Outcome | None:
        if self.status <= Status.RUNNING:
            return None
        return Outcome(self.status, self.winners, self.forfeiter)


class Call(NamedTuple):
    """A referee transaction, ready to send."""

    function: str
    arguments: tuple[Any, ...]


class PostedStep(NamedTuple):
    n: int
    payload: bytes
    signature: bytes


class Calls:
    """Builds the transactions that `sender` could send for a table, from its transcript."""

    def __init__(self, transcript: Transcript, sender: bytes, slot: Slot) -> None:
        self._transcript, self._slot = transcript, slot
        self._terms = terms_argument(transcript.terms)
        self._consents = b""
        if slot.status is Status.UNSEEN:
            seats = enumerate(transcript.terms.seats)
            others = [index for index, seat in seats if seat.account != sender]
            self._consents = b"".join(transcript.consents[index] for index in others)

    def advance(self, most_steps: int, by_checkpoint: bool = True) -> Call:
        """Bring the chain toward the latest state."""
        start, checkpoint = self._slot.n, b""
        if by_checkpoint and (latest := self._transcript.latest_checkpoint()) > start:
            start, checkpoint = latest, self._checkpoint(latest)
        state = state_argument(self._transcript.state(start))
        steps = pack_steps(self._transcript.steps[start : start + most_steps])
        if self._slot.status is Status.RUNNING and not checkpoint:
            return Call("proceed", (self._transcript.terms.id, state, steps))
        return Call("advance", (self._terms, self._consents, state, checkpoint, steps))

    def finish(self) -> Call:
        head = self._transcript.head
        arguments = (state_argument(head), self._checkpoint(head.n))
        return Call("finish", (self._terms, self._consents, *arguments))

    def time_out(self) -> Call:
        return Call("timeOut", (self._terms, state_argument(self._transcript.state(self._slot.n))))

    def forfeit(self, proof: Accusation | Resignation) -> Call:
        function = "accuse" if isinstance(proof, Accusation) else "resign"
        return Call(function, (self._terms, self._consents, *proof))

    def _checkpoint(self, n: int) -> bytes:
        return join_signatures(self._transcript.steps[n - 1].signatures)


def terms_argument(terms: Terms) -> tuple[Any, ...]:
    return (terms.venue.rules, terms.options, terms.clock, terms.expiry, terms.salt, terms.seats)


def state_argument(state: State) -> tuple[Any, ...]:
    terms, keys = state.terms, [seat.key for seat in state.terms.seats]
    fields = (state.n, state.revealed, terms.clock, terms.venue.rules)
    lists = (keys, state.commitments, state.seals, state.game.encode())
    return (*fields, state.pool, state.history, *lists)


def pack_steps(steps: Sequence[Step]) -> bytes:
    return b"".join(
        bytes([len(step.payload)]) + step.payload + step.signatures[step.seat] for step in steps
    )


def join_signatures(signatures: Mapping[int, bytes]) -> bytes:
    return b"".join(signatures[seat] for seat in sorted(signatures))
