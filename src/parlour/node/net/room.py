"""The host's side of a shared table: it lets the seats in, and relays."""

import asyncio
import secrets
import threading
from dataclasses import dataclass, field

from parlour.errors import ParlourError
from parlour.node.feed import Notice, Said
from parlour.node.net.gathering import Gathering
from parlour.node.net.invite import Invite
from parlour.node.net.wire import (
    HELLO_SECONDS,
    MAX_CHAT,
    VERSION,
    Allowance,
    Unwelcome,
    Wire,
    greeting_message,
)
from parlour.node.setup import plain_text
from parlour.node.table import Table
from parlour.table import fields
from parlour.table.crypto import signer
from parlour.table.messages import Message
from parlour.table.terms import SeatTerms


@dataclass
class Caller:
    challenge: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    chat: Allowance = field(default_factory=lambda: Allowance(burst=5, per_second=1))
    seat: int | None = None


class Room(Gathering):
    """Serves one invite. `Lobby` is a room whose table is yet to be made."""

    def __init__(self, invite: Invite, table: Table | None) -> None:
        super().__init__(invite)
        self._callers: dict[Wire, Caller] = {}
        self._lock = threading.RLock()
        if table:
            self._adopt(table)

    async def serve(self, wire: Wire) -> None:
        caller = self._callers[wire] = Caller()
        challenge = fields.to_hex(caller.challenge)
        wire.send({"type": "challenge", "version": VERSION, "challenge": challenge})

        def hang_up_on_stranger() -> None:
            if caller.seat is None:
                wire.hang_up()

        timer = asyncio.get_running_loop().call_later(HELLO_SECONDS, hang_up_on_stranger)
        try:
            await wire.run(self)
        finally:
            timer.cancel()
            del self._callers[wire]
            if caller.seat is not None:
                self._left(caller.seat)

    def heard(self, wire: Wire, message: Message) -> bool:
        caller = self._callers[wire]
        if message["type"] == "refused":
            return False
        if caller.seat is None:
            self._greet(wire, caller, message)
            return True
        if self.table is None:
            raise ParlourError("The game has not started.")
        if message["type"] != "chat":
            return self.table.receive(message)
        if not caller.chat.take():
            raise ParlourError("Chat is limited to a line a second.")
        self.say(self.table.setup.names[caller.seat], fields.field(message, "text", str))
        return True

    def say(self, name: str, text: str) -> None:
        if self.table and (text := plain_text(text, MAX_CHAT)):
            self.table.tell(Said(name, text))
            self._broadcast({"type": "chat", "name": name, "text": text})

    def close(self) -> None:
        for wire in list(self._callers):
            wire.hang_up()

    def _greet(self, wire: Wire, caller: Caller, hello: Message) -> None:
        try:
            seat = SeatTerms.from_json(hello)
            signature = fields.bytes_field(hello, "signature")
            if signer(greeting_message(self.invite.code, caller.challenge), signature) != seat.key:
                raise ParlourError("The greeting is not signed with its table key.")
            with self._lock:
                self._admit(wire, caller, fields.field(hello, "name", str), seat)
        except ParlourError as error:
            raise Unwelcome(str(error)) from None

    def _admit(self, wire: Wire, caller: Caller, name: str, seat: SeatTerms) -> None:
        """Let a seat of the table back in."""
        if self.table is None or seat not in self.table.terms.seats:
            raise ParlourError("The table is full.")
        self._connect(wire, caller, self.table.terms.seats.index(seat))
        self._send_table(wire, self.table)
        self.table.tell(Notice(f"{self.table.setup.names[caller.seat or 0]} is connected."))

    def _connect(self, wire: Wire, caller: Caller, index: int) -> None:
        for other_wire, other in list(self._callers.items()):
            if other.seat == index:
                other.seat = None
                other_wire.hang_up()
        caller.seat = index

    def _left(self, seat: int) -> None:
        if self.table and not self.table.is_decided:
            self.table.tell(Notice(f"{self.table.setup.names[seat]} has lost the connection."))

    def _adopt(self, table: Table) -> None:
        self.game, self.seated = table.transcript.state(0).game, list(table.setup.names)
        if table.setup.is_shared:
            table.send = self._broadcast
        self.table = table

    def _send_table(self, wire: Wire, table: Table) -> None:
        names, hints = table.setup.names, table.setup.hints
        wire.send({"type": "terms", "terms": table.terms.to_json(), "names": names, "hints": hints})
        self._catch_up(wire, table)

    def _seated_wires(self) -> list[Wire]:
        return [wire for wire, caller in list(self._callers.items()) if caller.seat is not None]

    def _broadcast(self, message: Message) -> None:
        for wire in self._seated_wires():
            wire.send(message)
