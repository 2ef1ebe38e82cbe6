"""The referee contract, in the table protocol's own types."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from parlour.chain.releases import NEWEST
from parlour.chain.types import Log, Receipt, Wallet
from parlour.table.calls import Call, PostedStep, Slot
from parlour.table.crypto import SIGNATURE_SIZE
from parlour.table.outcome import Outcome, Status, seats_in
from parlour.table.transcript import Accusation, Claim, Resignation

if TYPE_CHECKING:
    from parlour.chain.contract import Contract


class Recorded(NamedTuple):
    table: bytes
    rules: bytes
    outcome: Outcome
    accounts: tuple[bytes, ...]
    game: bytes
    log: Log


class Referee:
    def __init__(self, contract: "Contract", version: int = NEWEST) -> None:
        self.contract, self.chain, self.version = contract, contract.chain, version

    def slot(self, table: bytes, block: int | None = None) -> Slot:
        status, winners, *rest = self.contract.call("tables", table, block=block)
        return Slot(Status(status), seats_in(winners), *rest)

    def send(self, wallet: Wallet, call: Call) -> Receipt:
        return self.contract.send(wallet, call.function, *call.arguments)

    def posted_steps(self, table: bytes, first: int, last: int) -> Iterator[PostedStep]:
        """Every step that was posted for a table in these blocks."""
        for log in self._logs("Advanced", table, first, last):
            n, steps = self.contract.event_data("Advanced", log)
            while steps:
                n, end = n + 1, 1 + steps[0]
                yield PostedStep(n, steps[1:end], steps[end : end + SIGNATURE_SIZE])
                steps = steps[end + SIGNATURE_SIZE :]

    def posted_forfeits(self, table: bytes, block: int) -> Iterator[Accusation | Resignation]:
        for log in self._logs("Accused", table, block, block):
            seat, n, first, second = self.contract.event_data("Accused", log)
            yield Accusation(seat, n, Claim(*first), Claim(*second))
        for log in self._logs("Resigned", table, block, block):
            seat, signature = self.contract.event_data("Resigned", log)
            yield Resignation(seat, signature)

    def results(self, first: int, last: int, table: bytes | None = None) -> Iterator[Recorded]:
        for log in self._logs("Recorded", table, first, last):
            status, winners, forfeiter, accounts, game = self.contract.event_data("Recorded", log)
            outcome = Outcome(Status(status), seats_in(winners), forfeiter)
            addresses = tuple(bytes.fromhex(account[2:]) for account in accounts)
            yield Recorded(log.topics[1], log.topics[2][12:], outcome, addresses, game, log)

    def _logs(self, event: str, table: bytes | None, first: int, last: int) -> list[Log]:
        topics = [self.contract.topic(event), *([table] if table else [])]
        return self.chain.logs(self.contract.address, topics, first, last)
