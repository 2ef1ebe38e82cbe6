"""What it takes to record a table on a chain, whose prices for storage and data are its own."""

import secrets
from typing import cast

from parlour.chain.referee import Referee
from parlour.games import GAMES
from parlour.games.rules import Need, Rules
from parlour.table.calls import state_argument, terms_argument
from parlour.table.crypto import Key
from parlour.table.state import State
from parlour.table.terms import NEVER, NO_CLOCK, SeatTerms, Terms, Venue

_OPTIONS = 8
_STATE_BYTES_A_SEAT = 96


class _EndedGame:
    """As long as the longest game's final state. `finish` reads only the header."""

    def __init__(self, seats: int) -> None:
        self._encoded = bytes([Need.OVER, 0, 1]).ljust(_STATE_BYTES_A_SEAT * seats, b"\xff")

    def encode(self) -> bytes:
        return self._encoded


def estimate_result(referee: Referee, seats: int) -> int:
    """The node's estimate for `finish`, on a table of throwaway keys that is never sent."""
    contract, noise = referee.contract, secrets.token_bytes(32)
    keys = [Key(secrets.token_bytes(32)) for _ in range(seats)]
    venue = Venue(referee.chain.chain_id, contract.address, noise[:20])
    seated = tuple(SeatTerms(key.address, key.address, noise) for key in keys)
    terms = Terms(GAMES["pig"], venue, (1000,) * _OPTIONS, NO_CLOCK, NEVER, noise, seated)
    game, hashes = cast(Rules, _EndedGame(seats)), (noise,) * seats
    state = State(terms, game, hashes, n=1000, history=noise, seals=hashes)
    consents = b"".join(key.sign(terms.id) for key in keys)
    checkpoint = b"".join(key.sign(terms.state_message(state.n, state.hash)) for key in keys)
    arguments = (terms_argument(terms), consents, state_argument(state), checkpoint)
    return contract.estimate("finish", *arguments)
