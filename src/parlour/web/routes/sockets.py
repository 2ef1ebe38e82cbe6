"""The two WebSockets: a table's, for browsers, and an invite's, for other nodes."""

import asyncio
import re
from contextlib import suppress
from typing import Literal, TypeVar

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field, RootModel, ValidationError

from parlour.errors import ParlourError
from parlour.node.net.room import Room
from parlour.node.net.wire import HELLO_SECONDS, Wire
from parlour.web.errors import ApiError, Code, Problem, invalid
from parlour.web.gate import caller
from parlour.web.routes.bodies import Body, Move
from parlour.web.site import ID, Site, TheSite
from parlour.web.tables.events import Event
from parlour.web.tables.live_table import LiveTable, Watcher

router = APIRouter()
B = TypeVar("B", bound=BaseModel)
# Starlette raises RuntimeError for a socket that has already closed.
_GONE = (WebSocketDisconnect, RuntimeError, OSError)
_REFUSALS_IN_A_ROW = 100
_PONG = '{"type":"pong"}'


class Hello(Body):
    """The key travels here rather than in the address, which proxies log."""

    type: Literal["hello"]
    key: str | None = Field(None, max_length=100)


class SocketMove(Move):
    type: Literal["move"]


class Ping(Body):
    type: Literal["ping"]


class FromPage(RootModel[SocketMove | Ping]):
    root: SocketMove | Ping = Field(discriminator="type")


class Recalled(BaseModel):
    type: Literal["recalled"] = "recalled"
    events: list[Event]


class SocketProblem(Problem):
    type: Literal["refused"] = "refused"


@router.websocket("/api/tables/{table}/socket")
async def follow_a_table(site: TheSite, socket: WebSocket, table: str) -> None:
    await socket.accept()
    with suppress(*_GONE):
        try:
            async with asyncio.timeout(HELLO_SECONDS):
                hello = _parse(site, Hello, await _receive(socket))
            login = (await site.login_of(hello.key)).id if hello.key else None
            if not re.fullmatch(ID, table):
                raise ApiError(Code.NOT_FOUND, "There is no such table.")
            await _follow(site, socket, await site.tables.find(table), login)
        except ParlourError as error:
            await socket.send_text(SocketProblem.of(error).model_dump_json())
        await socket.close()


@router.websocket("/join/{chain}/{referee}/{code}")
async def seat_another_node(site: TheSite, socket: WebSocket, code: str) -> None:
    try:
        if site.backend.ledger.chain.is_embedded or not re.fullmatch("[0-9a-f]{32}", code):
            raise ApiError(Code.NOT_FOUND, "No table here is open to other nodes.")
        room = (await site.tables.find_by_code(code)).peers
    except ParlourError as error:
        return await socket.send_denial_response(Problem.of(error).response())
    assert isinstance(room, Room)
    await socket.accept()
    with suppress(*_GONE):
        await room.serve(Wire(lambda: _receive(socket), socket.send_text))
        await socket.close()
    return None


async def _follow(site: Site, socket: WebSocket, live: LiveTable, login: str | None) -> None:
    watcher, events = live.watch(login)
    watcher.send(Recalled(events=events).model_dump_json())
    reading = asyncio.create_task(_take_moves(site, socket, live, watcher))
    reading.add_done_callback(lambda _: watcher.unsent.put_nowait(None))
    try:
        while text := await watcher.unsent.get():
            await socket.send_text(text)
    finally:
        live.watchers.discard(watcher)
        site.tables.leave(live, login)
        reading.cancel()


async def _take_moves(site: Site, socket: WebSocket, live: LiveTable, watcher: Watcher) -> None:
    refusals, address = 0, caller(socket)
    with suppress(WebSocketDisconnect):
        while refusals < _REFUSALS_IN_A_ROW:
            text = await _receive(socket)
            try:
                site.requests.take(address)
                move = _parse(site, FromPage, text).root
                if isinstance(move, Ping):
                    watcher.send(_PONG)
                elif not await live.move(watcher.login, move.seat, move.move, move.step):
                    live.changed()  # a retry is answered with the table too
                refusals = 0
            except ParlourError as error:
                refusals += 1
                watcher.send(SocketProblem.of(error).model_dump_json())


async def _receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text: str | bytes = message.get("text") or message.get("bytes") or ""
    return text


def _parse(site: Site, kind: type[B], text: str | bytes) -> B:
    most = site.settings.limits.message_bytes
    if len(text) > most:
        raise ApiError(Code.TOO_LARGE, f"A message is at most {most} bytes.")
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        raise invalid(error.errors()) from None
