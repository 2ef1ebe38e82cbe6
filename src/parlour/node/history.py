"""What a journal's entries add up to. Reading one needs no secret."""

from collections.abc import Iterable
from typing import Any

from parlour.chain.types import Receipt
from parlour.games.rules import Need
from parlour.node.setup import Mode, Setup
from parlour.table import messages
from parlour.table.fields import bytes_field, to_hex
from parlour.table.messages import Message
from parlour.table.outcome import Outcome, Status
from parlour.table.signed_record import signed_record
from parlour.table.transcript import Resignation, Transcript


class History:
    def __init__(self, setup: Setup, entries: Iterable[Message]) -> None:
        self.setup = setup
        self.transcript = Transcript(setup.terms)
        self.on_chain = setup.mode is Mode.CHAIN
        self.receipts: list[Receipt] = []
        """Of the transactions that this node sent."""
        self.outcome: Outcome | None = None
        self.recorded_by: bytes | None = None
        """The transaction that recorded the outcome."""
        for entry in entries:
            self.add(entry)

    def add(self, entry: Message) -> None:
        match entry["type"]:
            case "on_chain":
                self.on_chain = True
            case "cut":
                self.transcript = self.transcript.cut(entry["n"])
            case "receipt":
                transaction = bytes_field(entry, "transaction")
                self.receipts.append(Receipt(transaction, entry["block"], entry["gas"]))
            case "outcome":
                status, winners = Status(entry["status"]), tuple(entry["winners"])
                self.outcome = Outcome(status, winners, entry["forfeiter"])
                self.recorded_by = entry["transaction"] and bytes_field(entry, "transaction")
            case _:
                messages.apply(self.transcript, entry)

    @property
    def winners(self) -> list[int]:
        """The players who won, which a dealer is not."""
        players = self.transcript.head.game.players
        return [seat for seat in self.outcome.winners if seat < players] if self.outcome else []

    def expected_outcome(self) -> Outcome:
        """What the referee would record for a table whose play has ended."""
        head, proof = self.transcript.head, self.transcript.forfeit
        if proof is None or head.need is Need.OVER:
            return Outcome(Status.FINISHED, head.game.winners)
        status = Status.RESIGNED if isinstance(proof, Resignation) else Status.ACCUSED
        return Outcome(status, (1 - proof.seat,) if head.game.seats == 2 else (), proof.seat)

    def record(self) -> dict[str, Any]:
        ended = self.outcome.forfeit if self.outcome else None
        return signed_record(self.transcript, self.setup.names, ended)


def receipt_entry(receipt: Receipt) -> Message:
    transaction = to_hex(receipt.transaction)
    return {
        "type": "receipt",
        "transaction": transaction,
        "block": receipt.block,
        "gas": receipt.gas,
    }


def outcome_entry(outcome: Outcome, transaction: bytes | None) -> Message:
    return {
        "type": "outcome",
        **outcome._asdict(),
        "transaction": transaction and to_hex(transaction),
    }
