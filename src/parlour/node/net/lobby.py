"""A room whose seats are still filling. Once they are full, it proposes the terms."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from parlour.errors import ParlourError
from parlour.games.rules import Rules
from parlour.node.ledger import Ledger
from parlour.node.net.invite import Invite
from parlour.node.net.room import Caller, Room
from parlour.node.net.vetting import TABLE_LIFE
from parlour.node.net.wire import Wire
from parlour.node.node import Node
from parlour.node.seating import DEFAULT_CLOCK, Seating
from parlour.node.setup import Mode, Player, start_game
from parlour.table.terms import NEVER, SeatTerms


class Vacancy(NamedTuple):
    """A seat for someone who has the invite, or one kept for a player of the table before."""

    name: str | None = None
    account: bytes | None = None


def shared_game(rules: type[Rules], options: dict[str, object], players: int) -> Rules:
    """The opening position for a table whose seats may be on several nodes."""
    # Seats are fixed for a table's life, so it must close for a leaver to be free.
    closing = {"close_on_leave": True} if "close_on_leave" in rules.option_names() else {}
    return start_game(rules, options | closing, players)


class Lobby(Room):
    def __init__(
        self,
        node: Node,
        ledger: Ledger,
        invite: Invite,
        game: Rules,
        places: Sequence[Player | Vacancy],
        mode: Mode = Mode.SIGNED,
        clock: int = DEFAULT_CLOCK,
        **details: Any,
    ) -> None:
        """`details` are further fields of the table's `Setup`."""
        super().__init__(invite, None)
        self.game, self._opening = game, game
        self._store, self._mode, self._clock = node.store, mode, clock
        # Asked now, so that greeting the last player need not wait for the chain.
        self._venue = ledger.venue(type(game))
        self._chain_lead = ledger.now() - time.time()
        self._details: dict[str, Any] = details | {
            "invite": str(invite),
            "first_block": ledger.chain.latest().number,
        }
        self._seating = Seating(ledger)
        self._vacancies = {i: place for i, place in enumerate(places) if isinstance(place, Vacancy)}
        for index, place in enumerate(places):
            if isinstance(place, Player):
                self._seating.add_local(place, index)
        self._seating.add_dealers(game)
        self._changed()

    def sit(self, player: Player) -> int:
        """Give a free seat to a player on this node."""
        with self._lock:
            index = self._free_seat(None)
            self._seating.add_local(player, index)
            self._changed()
            return index

    def _admit(self, wire: Wire, caller: Caller, name: str, seat: SeatTerms) -> None:
        if self.table:
            return super()._admit(wire, caller, name, seat)
        known = (index for index, each in self._seating.occupants.items() if each.seat == seat)
        index = next(known, None)
        if index is None:
            index = self._free_seat(Vacancy(name, seat.account))
            self._seating.add_remote(name, seat, index)
        self._connect(wire, caller, index)
        return self._changed()

    def _free_seat(self, claim: Vacancy | None) -> int:
        for index, vacancy in self._vacancies.items():
            if (
                not self.table
                and index not in self._seating.occupants
                and vacancy in (claim, Vacancy())
            ):
                return index
        raise ParlourError("The table is full.")

    def _left(self, seat: int) -> None:
        with self._lock:
            if self.table:
                super()._left(seat)
            else:
                del self._seating.occupants[seat]
                self._changed()

    def _changed(self) -> None:
        game, occupants = self._opening, self._seating.occupants
        self.seated = [
            occupants[i].player.name if i in occupants else None for i in range(game.players)
        ]
        self._broadcast(
            {"type": "lobby", "game": game.name, "options": game.options, "names": self.seated}
        )
        if len(occupants) == game.seats:
            try:
                self._start()
            except ParlourError as error:
                self.failure = error
        self._notify()

    def _start(self) -> None:
        is_shared = not all(occupant.seed for occupant in self._seating.occupants.values())
        expiry = int(time.time() + self._chain_lead) + TABLE_LIFE if is_shared else NEVER
        terms = self._seating.terms(self._opening, self._venue, self._clock, expiry)
        table = self._seating.open(self._store, terms, self._mode, **self._details)
        with table.lock:
            self._adopt(table)
            for wire in self._seated_wires():
                self._send_table(wire, table)
