"""How a table ended."""

from enum import IntEnum
from typing import NamedTuple

from parlour.games.record import Forfeit, How


class Status(IntEnum):
    """The referee's `Status`. Everything after `RUNNING` is a result."""

    UNSEEN = 0
    RUNNING = 1
    FINISHED = 2
    VOID = 3
    TIMED_OUT = 4
    ACCUSED = 5
    RESIGNED = 6


FORFEITS: dict[Status, How] = {
    Status.TIMED_OUT: "timed out",
    Status.ACCUSED: "accused",
    Status.RESIGNED: "resigned",
}


class Outcome(NamedTuple):
    status: Status
    winners: tuple[int, ...] = ()
    """Seats, so after a forfeit this may be blackjack's dealer."""
    forfeiter: int = 0

    @property
    def forfeit(self) -> Forfeit | None:
        return Forfeit(self.forfeiter, FORFEITS[self.status]) if self.status in FORFEITS else None


def seats_in(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)
