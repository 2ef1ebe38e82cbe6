"""A transcript's pieces as JSON: what peers send, journals keep and signed records hold."""

from collections.abc import Iterator
from typing import Any

from parlour.table.crypto import SIGNATURE_SIZE
from parlour.table.fields import (
    BadField,
    bytes_field,
    field,
    from_hex,
    list_field,
    number_field,
    to_hex,
)
from parlour.table.transcript import Accusation, Claim, Resignation, Step, Transcript

Message = dict[str, Any]


def consent(seat: int, signature: bytes) -> Message:
    return {"type": "consent", "seat": seat, "signature": to_hex(signature)}


def step(taken: Step) -> Message:
    """The signatures are by seat, null where a seat has not signed."""
    signatures = [taken.signatures.get(seat) for seat in range(len(taken.state.commitments))]
    return {
        "type": "step",
        "n": taken.state.n,
        "payload": to_hex(taken.payload),
        "signatures": [signature and to_hex(signature) for signature in signatures],
    }


def opening(seat: int, salted_secret: bytes) -> Message:
    return {"type": "opening", "seat": seat, "opening": to_hex(salted_secret)}


def forfeit(proof: Accusation | Resignation) -> Message:
    if isinstance(proof, Resignation):
        return {"type": "resignation", "seat": proof.seat, "signature": to_hex(proof.signature)}
    first, second = (
        {"state_hash": to_hex(claim.state_hash), "signature": to_hex(claim.signature)}
        for claim in (proof.first, proof.second)
    )
    return {
        "type": "accusation",
        "seat": proof.seat,
        "n": proof.n,
        "first": first,
        "second": second,
    }


def posted(transcript: Transcript, n: int, payload: bytes, signature: bytes) -> Message:
    """A step as the referee's log has it: with one signature, and no word of whose."""
    seat = transcript.state(min(n - 1, transcript.head.n)).due_seat
    signatures = [None] * seat + [to_hex(signature)]
    return {"type": "step", "n": n, "payload": to_hex(payload), "signatures": signatures}


def append(queue: list[Message], message: Message) -> None:
    """Queue a message, in place of the last one if that is the same step with fewer signatures."""
    if queue and queue[-1]["type"] == message["type"] == "step" and queue[-1]["n"] == message["n"]:
        queue.pop()
    queue.append(message)


def everything(transcript: Transcript, after: int = 0) -> Iterator[Message]:
    """The whole transcript, without the steps up to `after`."""
    yield from (consent(*signed) for signed in sorted(transcript.consents.items()))
    yield from map(step, transcript.steps[after:])
    yield from (opening(*shown) for shown in sorted(transcript.openings.values()))
    yield from map(forfeit, transcript.forfeits.values())


def kind_of(message: object) -> str:
    kind = field(message, "type", str).strip().lower()
    if kind not in ("consent", "step", "opening", "resignation", "accusation"):
        raise BadField("type")
    return kind


def apply(transcript: Transcript, message: object) -> Message | None:
    """Add a message to the transcript. Returns what that added, in clean form, if anything."""
    kind = kind_of(message)
    if kind == "step":
        return _apply_step(transcript, message)
    seat = number_field(message, "seat", 8)
    if kind == "consent":
        signature = _signature(message)
        return consent(seat, signature) if transcript.add_consent(seat, signature) else None
    if kind == "opening":
        shown = bytes_field(message, "opening")
        return opening(seat, shown) if transcript.add_opening(seat, shown) else None
    if kind == "resignation":
        resignation = Resignation(seat, _signature(message))
        return forfeit(resignation) if transcript.add_resignation(resignation) else None
    claims = (_claim(field(message, name, dict)) for name in ("first", "second"))
    accusation = Accusation(seat, number_field(message, "n", 32), *claims)
    return forfeit(accusation) if transcript.add_accusation(accusation) else None


def _apply_step(transcript: Transcript, message: object) -> Message | None:
    n, payload = number_field(message, "n", 32), bytes_field(message, "payload")
    signatures = {
        seat: from_hex(signature, "signatures", SIGNATURE_SIZE)
        for seat, signature in enumerate(list_field(message, "signatures"))
        if signature is not None
    }
    if not transcript.add_step(n, payload, signatures):
        return None
    known = transcript.steps[n - 1]
    return (
        step(known)
        if known.payload == payload
        else forfeit(transcript.forfeits[Accusation, known.seat])
    )


def _signature(data: object) -> bytes:
    return bytes_field(data, "signature", SIGNATURE_SIZE)


def _claim(data: object) -> Claim:
    return Claim(bytes_field(data, "state_hash", 32), _signature(data))
