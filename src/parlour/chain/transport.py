"""One JSON-RPC exchange with a node, over HTTP, a WebSocket or an IPC socket."""

import ipaddress
import json
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, Protocol
from urllib.parse import urlsplit

import requests

from parlour import jsontext
from parlour.errors import ParlourError


class NoAnswer(Exception):
    """Its text completes "The node at ...". `wait` is the pause that the node asked for."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Transport(Protocol):
    name: str
    """For messages. An address's path often holds an API key, so this is the host alone."""

    def exchange(self, method: str, params: list[Any]) -> Any: ...


def transport_for(uri: str, headers: Mapping[str, str], timeout: float) -> Transport:
    if uri.startswith(("http://", "https://")):
        return _Http(uri, headers, timeout)
    if uri.startswith(("ws://", "wss://")):
        return _WebSocket(uri, headers, timeout)
    return _Ipc(uri, timeout)


def host_of(uri: str) -> str:
    try:
        parts = urlsplit(uri)
        if parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise ParlourError("The node's address lacks a host, or has a port that is no port.")


class _Http:
    def __init__(self, uri: str, headers: Mapping[str, str], timeout: float) -> None:
        self._uri, self._headers, self._timeout = uri, dict(headers), timeout
        self.name = host_of(uri)
        self._sessions = threading.local()

    def exchange(self, method: str, params: list[Any]) -> Any:
        if not hasattr(self._sessions, "mine"):
            self._sessions.mine = requests.Session()
        session = self._sessions.mine
        request = requests.Request("POST", self._uri, self._headers, json=_request(method, params))
        try:
            prepared = session.prepare_request(request)
            reply = session.send(prepared, timeout=self._timeout, **self._environment)
        except requests.exceptions.ProxyError as error:
            raise NoAnswer(f"is behind a proxy that {_failure(error)}") from None
        except (OSError, ValueError) as error:
            raise NoAnswer(_failure(error)) from None
        status, wait = reply.status_code, reply.headers.get("Retry-After", "")
        if status == requests.codes.too_many_requests:
            raise NoAnswer("is too busy (HTTP 429)", int(wait) if wait.isdecimal() else 0)
        # Providers put JSON-RPC errors under any status.
        with suppress(ValueError):
            answer = jsontext.loads(reply.content)
            if reply.ok or (isinstance(answer, dict) and answer.get("error")):
                return answer
        if reply.ok:
            raise NoAnswer("answers with something that is not JSON")
        if status in (requests.codes.unauthorized, requests.codes.forbidden):
            raise NoAnswer(f"denies access (HTTP {status}); check the API key")
        raise NoAnswer(f"answers HTTP {status}")

    @cached_property
    def _environment(self) -> Any:
        """Proxies and certificates. Looking them up takes as long as a request does."""
        # A proxy's loopback is not this machine's.
        direct = dict.fromkeys(("http", "https", "all"), "") if _is_local(self._uri) else {}
        return requests.Session().merge_environment_settings(self._uri, direct, None, None, None)


class _WebSocket:
    def __init__(self, uri: str, headers: Mapping[str, str], timeout: float) -> None:
        self._uri, self._headers, self._timeout = uri, dict(headers), timeout
        self.name = host_of(uri)
        self._turn = threading.Lock()
        self._socket: Any = None

    def exchange(self, method: str, params: list[Any]) -> Any:
        from websockets.exceptions import InvalidStatus, WebSocketException
        from websockets.sync.client import connect

        with self._turn:
            try:
                self._socket = self._socket or connect(
                    self._uri,
                    additional_headers=self._headers,
                    proxy=None if _is_local(self._uri) else True,
                    open_timeout=self._timeout,
                    close_timeout=0,
                    max_size=None,
                )
                self._socket.send(json.dumps(_request(method, params)))
                return jsontext.loads(self._socket.recv(self._timeout))
            except (OSError, ValueError, WebSocketException) as error:
                # A late reply would be taken for the next request's.
                if self._socket:
                    self._socket.close()
                self._socket = None
                if isinstance(error, InvalidStatus):
                    raise NoAnswer(f"answers HTTP {error.response.status_code}") from None
                raise NoAnswer(_failure(error)) from None


class _Ipc:
    def __init__(self, path: str, timeout: float) -> None:
        from web3 import IPCProvider

        self.name = path
        self._provider: Any = IPCProvider(path, timeout=round(timeout) or 1)

    def exchange(self, method: str, params: list[Any]) -> Any:
        from web3._utils.threads import Timeout

        try:
            return self._provider.make_request(method, params)
        except Timeout:
            raise NoAnswer("does not answer in time") from None
        except (OSError, ValueError) as error:
            raise NoAnswer(_failure(error)) from None


def _request(method: str, params: list[Any]) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def _is_local(uri: str) -> bool:
    host = urlsplit(uri).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _failure(error: BaseException) -> str:
    """The first cause, in the system's words. A library's own would quote the whole address."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, TimeoutError):
        return "does not answer in time"
    if isinstance(error, socket.gaierror):
        return "cannot be found: its name does not resolve"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be reached: {getattr(error, 'verify_message', error.strerror).lower()}"
    return "breaks off without a proper answer"
