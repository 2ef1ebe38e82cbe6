"""Filling seats, and turning them into terms and a table."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from parlour.errors import ParlourError
from parlour.games.rules import Rules
from parlour.node.journal import Journal, Store
from parlour.node.ledger import Ledger
from parlour.node.setup import DEALER, Mode, Player, Setup, checked_name, unique_name
from parlour.node.table import Table
from parlour.table.crypto import Key, keccak
from parlour.table.draws import SeatSecrets
from parlour.table.terms import SeatTerms, Terms, Venue

DEFAULT_CLOCK = 300


class Occupant(NamedTuple):
    player: Player
    seat: SeatTerms
    seed: bytes | None = None
    """None for a seat on another node."""


class Seating:
    """The first local seat has the account that pays. The others' accounts need no ether."""

    def __init__(self, ledger: Ledger | None, rng: random.Random | None = None) -> None:
        """Secrets come from `rng` only offline or on the embedded chain, where nothing lasts."""
        self._ledger = ledger
        may_seed = ledger is None or ledger.chain.is_embedded
        self._rng = rng if rng and may_seed else random.SystemRandom()
        self.occupants: dict[int, Occupant] = {}
        """By seat."""

    @property
    def names(self) -> list[str]:
        return [occupant.player.name for occupant in self._in_order()]

    def add_local(self, player: Player, index: int | None = None) -> Occupant:
        name = unique_name(checked_name(player.name), self.names)
        secrets = SeatSecrets(self._rng.randbytes(32))
        is_first = not any(occupant.seed for occupant in self.occupants.values())
        if self._ledger and is_first:
            account = self._ledger.wallet.address
        else:
            account = _guest_key(self._ledger, name).address
        seat = SeatTerms(account, secrets.key.address, secrets.commitment(0))
        occupant = Occupant(player._replace(name=name), seat, secrets.seed)
        self._add(len(self.occupants) if index is None else index, occupant)
        return occupant

    def add_remote(self, name: str, seat: SeatTerms, index: int) -> None:
        self._add(index, Occupant(Player(unique_name(checked_name(name), self.names)), seat))

    def add_dealers(self, game: Rules) -> None:
        for index in range(game.players, game.seats):
            self.add_local(Player(DEALER), index)

    def terms(self, game: Rules, venue: Venue, clock: int, expiry: int) -> Terms:
        seats = tuple(occupant.seat for occupant in self._in_order())
        return Terms(type(game), venue, game.numbers, clock, expiry, self._rng.randbytes(32), seats)

    def open(
        self, store: Store, terms: Terms, mode: Mode, defer_saving: bool = False, **details: Any
    ) -> Table:
        """The table, with the terms signed for every local seat."""
        seeds = {index: each.seed for index, each in enumerate(self._in_order()) if each.seed}
        if self._ledger:
            details |= {"network": self._ledger.network, "account": self._ledger.account}
        bots = [occupant.player.bot for occupant in self._in_order()]
        setup = Setup(terms, mode, self.names, list(seeds), bots, **details)
        table = Table(Journal(store, setup, seeds), defer_saving)
        self.sign_terms(table, self._ledger)
        return table

    @staticmethod
    def sign_terms(table: Table, ledger: Ledger | None) -> None:
        """Give each local seat's consent, unless the journal has it."""
        terms, setup = table.terms, table.setup
        for index in sorted(set(setup.local) - table.transcript.consents.keys()):
            if ledger and terms.seats[index].account == ledger.wallet.address:
                table.consent(index, ledger.wallet.consent(terms))
            else:
                table.consent(index, _guest_key(ledger, setup.names[index]).sign(terms.id))

    def _add(self, index: int, occupant: Occupant) -> None:
        seats = [other.seat for other in self.occupants.values()]
        if any(seat.key == occupant.seat.key for seat in seats):
            raise ParlourError("Another seat already has that table key.")
        # One signature would speak for both seats, and either could then lose in the other's name.
        # On a development chain nothing is at stake, and two terminals may share a data folder.
        is_at_stake = self._ledger and not self._ledger.chain.is_dev
        if is_at_stake and any(seat.account == occupant.seat.account for seat in seats):
            raise ParlourError("Another seat already has that account; each needs its own.")
        self.occupants[index] = occupant

    def _in_order(self) -> Iterator[Occupant]:
        return (self.occupants[index] for index in sorted(self.occupants))


def _guest_key(ledger: Ledger | None, name: str) -> Key:
    # One name keeps one account, so that results read back from the chain add up by player.
    return Key(keccak(ledger.guest_key_seed if ledger else b"", b"guest", name.encode()))
