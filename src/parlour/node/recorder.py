"""Recording finished games, several in one transaction when they are waiting."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from parlour.chain.referee import Referee
from parlour.chain.types import Receipt, Wallet
from parlour.errors import ParlourError
from parlour.table.calls import Call, finish_many

_MOST_AT_ONCE = 20


@dataclass(eq=False)
class _Waiting:
    call: Call
    venue: object
    receipt: Receipt | None = None


class Recorder:
    """While one transaction is on its way, others wait, so this is not for a table with a clock."""

    def __init__(self) -> None:
        self._waiting: list[_Waiting] = []
        self._sending = threading.Lock()

    def finish(self, referee: Referee, wallet: Wallet, call: Call) -> Receipt:
        """The receipt has this game's share of the gas."""
        own = _Waiting(call, (referee.chain.chain_id, referee.contract.address, wallet.address))
        self._waiting.append(own)
        with self._sending:
            others = [
                each for each in self._waiting[:] if each.venue == own.venue and not each.receipt
            ]
            batch = others[:_MOST_AT_ONCE]
            try:
                if own in batch and len(batch) > 1 and referee.version > 1:
                    # Whatever fails here fails again below, for one game, and says why.
                    with suppress(ParlourError):
                        _send_together(referee, wallet, batch)
                return own.receipt or referee.send(wallet, call)
            finally:
                self._waiting.remove(own)


def _send_together(referee: Referee, wallet: Wallet, batch: list[_Waiting]) -> None:
    receipt = referee.send(wallet, finish_many(each.call for each in batch))
    share, skipped = receipt._replace(gas=receipt.gas // len(batch)), referee.skipped(receipt)
    for index, each in enumerate(batch):
        each.receipt = None if index in skipped else share
