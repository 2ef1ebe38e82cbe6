"""Stand-ins for the libraries that Pyodide lacks, so that Parlour's own modules run unchanged.

Each has only what Parlour calls. `bridge` is browser/app/worker/bridge.ts, which hands the work
to @noble, viem and the browser.
"""

import json
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import is_dataclass
from enum import Enum
from inspect import get_annotations
from types import ModuleType, SimpleNamespace
from typing import Any, Self

import bridge
from pyodide.ffi import JsException

from parlour.app import threads

_GROUP_ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
_NEVER_CALLED = (
    "filelock",
    "parlour.bots",
    "platformdirs",
    "pydantic.json_schema",
    "requests",
    "urllib.request",
)
Parameter = dict[str, Any]
"""Of a function or an event, as an ABI has it."""


class _PublicKey(bytes):
    @classmethod
    def from_signature_and_message(cls, signature: bytes, message: bytes, _: None) -> Self:
        threads.give_way()
        try:
            return cls.fromhex(bridge.recover(signature.hex(), message.hex()))
        except JsException:
            raise ValueError("No key made that signature.") from None

    def format(self, compressed: bool) -> bytes:
        return self


class _PrivateKey:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret.hex()
        self.public_key = _PublicKey.fromhex(bridge.publicKey(self._secret))

    def sign_recoverable(self, message: bytes, _: None) -> bytes:
        return bytes.fromhex(bridge.sign(message.hex(), self._secret))


class _Keccak(bytes):
    def digest(self) -> bytes:
        return bytes.fromhex(bridge.keccak(self.hex()))


class _DecodingError(Exception):
    pass


def _encode(parameters: Sequence[Parameter], values: Sequence[object]) -> bytes:
    def exact(value: object) -> object:
        if isinstance(value, bytes):
            return f"0x{value.hex()}"
        if isinstance(value, list | tuple):
            return list(map(exact, value))
        return value if isinstance(value, bool | str) else f"{value:d}"

    return bytes.fromhex(bridge.encodeAbi(json.dumps(parameters), json.dumps(exact(values)))[2:])


def _decode(parameters: Sequence[Parameter], data: bytes) -> Any:
    try:
        values = json.loads(bridge.decodeAbi(json.dumps(parameters), f"0x{data.hex()}"))
    except JsException:
        raise _DecodingError from None
    return _typed({"type": "tuple", "components": parameters}, values)


def _typed(parameter: Parameter, value: Any) -> Any:
    kind = parameter["type"]
    if kind.endswith("]"):
        return tuple(_typed(parameter | {"type": kind.rpartition("[")[0]}, each) for each in value)
    if kind == "tuple":
        members = value.values() if isinstance(value, dict) else value
        return tuple(map(_typed, parameter["components"], members))
    if kind.startswith("bytes"):
        return bytes.fromhex(value[2:])
    return int(value) if "int" in kind else value


def _signature_hash(entry: Parameter) -> bytes:
    return _Keccak(bridge.signatureOf(json.dumps(entry)).encode()).digest()


class _FullBloom(int):
    """It rules nothing out, which costs a request or two for logs that are not there."""

    def __contains__(self, _: object) -> bool:
        return True


class _WebSocketException(Exception):
    pass


class _InvalidStatus(_WebSocketException):
    """A page is not told why a socket did not open, so each failure is taken for a 404."""

    response = SimpleNamespace(status_code=404)


@asynccontextmanager
async def _connect(address: str, **_: object) -> AsyncIterator[Any]:
    if not (socket := await bridge.connect(address)):
        raise _InvalidStatus

    async def recv() -> Any:
        if (text := await socket.receive()) is None:
            raise _WebSocketException
        return text

    async def send(text: str) -> None:
        socket.send(text)

    try:
        yield SimpleNamespace(recv=recv, send=send)
    finally:
        socket.close()


class _Model:
    """The site's plan of a table, as a record. Nothing from outside is parsed into one here."""

    _defaults: dict[str, Any] = {}  # noqa: RUF012

    def __init_subclass__(cls) -> None:
        own = vars(cls).keys() & get_annotations(cls).keys()
        cls._defaults = cls._defaults | {name: vars(cls)[name] for name in own}

    def __init__(self, **fields: object) -> None:
        for name, default in self._defaults.items():
            setattr(self, name, default() if callable(default) else copy(default))
        vars(self).update(fields)


def _field(default: object = None, default_factory: object = None, **_: object) -> object:
    return default_factory or default


def _dumps(value: object, default: Callable[[Any], Any], _: object) -> bytes:
    def plain(value: Any) -> Any:
        if isinstance(value, Enum):
            return value.value
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        if type(value) in (list, tuple):
            return list(map(plain, value))
        return plain(vars(value) if is_dataclass(value) else default(value))

    return json.dumps(plain(value)).encode()


def _provide(name: str, **members: object) -> None:
    """Any other member can be imported, but not called."""

    def absent(member: str) -> type:
        def refuse(*_: object, **__: object) -> None:
            raise NotImplementedError(f"A browser has no {name}.{member}.")

        if member.startswith("__"):
            raise AttributeError(member)
        return type(member, (), {"__init__": refuse})

    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members, __getattr__=absent)


def install() -> None:
    order = SimpleNamespace(GROUP_ORDER_INT=_GROUP_ORDER)
    _provide("coincurve", PrivateKey=_PrivateKey, PublicKey=_PublicKey, utils=order)
    _provide("sha3", keccak_256=_Keccak)
    _provide("eth_abi.abi", encode=_encode, decode=_decode)
    _provide("eth_abi.exceptions", DecodingError=_DecodingError)
    _provide(
        "eth_utils.abi",
        collapse_if_tuple=lambda parameter: parameter,
        get_abi_input_types=lambda entry: entry["inputs"],
        get_abi_output_types=lambda entry: entry["outputs"],
        event_abi_to_log_topic=_signature_hash,
        function_abi_to_4byte_selector=lambda entry: _signature_hash(entry)[:4],
    )
    _provide("eth_utils.address", to_checksum_address=lambda at: bridge.checksum(f"0x{at.hex()}"))
    _provide("eth_bloom.bloom", BloomFilter=_FullBloom)
    _provide("websockets.asyncio.client", connect=_connect)
    _provide(
        "websockets.exceptions",
        WebSocketException=_WebSocketException,
        InvalidStatus=_InvalidStatus,
    )
    _provide("pydantic", BaseModel=_Model, Field=_field, PlainSerializer=lambda _: None)
    _provide("orjson", dumps=_dumps)
    _provide(
        "regex",
        sub=lambda pattern, replacement, text: bridge.substitute(pattern, replacement, text),
        findall=lambda pattern, text: list({r"\X": bridge.graphemes}[pattern](text)),
    )
    for name in _NEVER_CALLED:
        _provide(name)
