"""One connection between two nodes, and the limits that each side holds the other to."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from parlour import jsontext
from parlour.errors import ParlourError
from parlour.table.crypto import keccak
from parlour.table.fields import field
from parlour.table.messages import Message

VERSION = 1
MAX_MESSAGE_BYTES = 16_384
MAX_CHAT = 200
MAX_UNSENT = 2_000
HELLO_SECONDS = 10


class Unwelcome(ParlourError):
    """A refusal that also ends the connection."""


class Allowance:
    """Allows a burst of events, and then so many a second."""

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._counted_at = burst, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True

    def give(self, events: int) -> None:
        self._left += events


class Listener(Protocol):
    def heard(self, wire: "Wire", message: Message) -> bool:
        """Whether the message was of use. Raises a `ParlourError` to refuse it."""


class Wire:
    """Messages that move the game on are limited by the game. All others draw on an allowance."""

    def __init__(
        self, receive: Callable[[], Awaitable[str | bytes]], send: Callable[[str], Awaitable[None]]
    ) -> None:
        self._receive, self._send = receive, send
        self._loop = asyncio.get_running_loop()
        self._unsent: asyncio.Queue[Message | None] = asyncio.Queue()
        self._useless = Allowance(burst=100, per_second=10)

    def send(self, message: Message) -> None:
        """From any thread, without waiting."""
        self._queue(message if self._unsent.qsize() < MAX_UNSENT else None)

    def hang_up(self) -> None:
        """From any thread. What is already queued is sent first."""
        self._queue(None)

    async def run(self, listener: Listener) -> None:
        """Until either side hangs up. Raises whatever the transport raises."""
        reading, writing = tasks = [
            asyncio.create_task(job) for job in (self._read(listener), self._write())
        ]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if reading.done():
                reading.result()
                await asyncio.wait([writing], timeout=1)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _read(self, listener: Listener) -> None:
        while True:
            text = await self._receive()
            try:
                if self._hear(listener, text):
                    # An honest relay may repeat what it has just made known.
                    self._useless.give(2)
                elif not self._useless.take():
                    raise Unwelcome("That is too many repeated or refused messages.")
            except Unwelcome as error:
                self.send({"type": "refused", "reason": str(error), "final": True})
                self.hang_up()
                return

    def _hear(self, listener: Listener, text: str | bytes) -> bool:
        try:
            return listener.heard(self, _parse(text))
        except Unwelcome:
            raise
        except ParlourError as error:
            self.send({"type": "refused", "reason": str(error), "final": False})
            return False

    async def _write(self) -> None:
        while message := await self._unsent.get():
            await self._send(json.dumps(message))

    def _queue(self, message: Message | None) -> None:
        with suppress(RuntimeError):  # the loop has stopped
            self._loop.call_soon_threadsafe(self._unsent.put_nowait, message)


def greeting_message(code: str, challenge: bytes) -> bytes:
    """What a joiner signs with its table key, so that nobody else can speak for its seat."""
    return keccak(b"Parlour hello", code.encode(), challenge)


def _parse(text: str | bytes) -> Message:
    if len(text) > MAX_MESSAGE_BYTES:
        raise Unwelcome(f"A message is at most {MAX_MESSAGE_BYTES} bytes.")
    try:
        message: Message = jsontext.loads(text)
    except ValueError:
        raise ParlourError("That message is not JSON, or is nested too deeply.") from None
    field(message, "type", str)
    return message
