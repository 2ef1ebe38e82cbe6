"""A deployed contract, spoken to through its ABI."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eth_abi.abi import decode, encode
from eth_abi.exceptions import DecodingError
from eth_utils.abi import (
    collapse_if_tuple,
    event_abi_to_log_topic,
    function_abi_to_4byte_selector,
    get_abi_input_types,
    get_abi_output_types,
)

from parlour.chain.artifacts import Artifact
from parlour.chain.base import Chain
from parlour.chain.errors import ChainError, RevertData, Reverted
from parlour.chain.releases import NEWEST, release_of
from parlour.chain.types import Log, Receipt, Wallet
from parlour.errors import quoted

_REQUIRE_MESSAGE = {"type": "error", "name": "Error", "inputs": [{"name": "", "type": "string"}]}


class Contract:
    """A revert comes out as `Reverted`, with the name and the values of its error."""

    def __init__(self, chain: Chain, artifact: Artifact, address: bytes) -> None:
        self.chain, self.artifact, self.address = chain, artifact, address
        self._entries = {entry["name"]: entry for entry in artifact.abi if "name" in entry}
        self._errors: dict[bytes, Any] = {}
        self.learn_errors([*artifact.abi, _REQUIRE_MESSAGE])

    def learn_errors(self, abi: list[Any]) -> None:
        """Also explain the errors of a contract that this one calls."""
        errors = (entry for entry in abi if entry["type"] == "error")
        self._errors |= {function_abi_to_4byte_selector(error): error for error in errors}

    def holds_expected_code(self) -> bool:
        return self.chain.code(self.address) == self.artifact.runtime_code

    def version(self) -> int | None:
        """The release whose code is at this address, or None for any other code."""
        code = self.chain.code(self.address)
        newest = NEWEST if code == self.artifact.runtime_code else None
        return release_of(self.artifact.name, code) or newest

    def call(
        self, name: str, *arguments: object, sender: bytes = bytes(20), block: int | None = None
    ) -> Any:
        with self._explained():
            output = self.chain.call(self.address, self._calldata(name, arguments), sender, block)
        try:
            values = decode(get_abi_output_types(self._entries[name]), output)
        except DecodingError:
            lack = f"This chain has no {self.artifact.name} at its address; it may have been wiped."
            raise ChainError(lack) from None
        return values[0] if len(values) == 1 else values

    def send(self, wallet: Wallet, name: str, *arguments: object) -> Receipt:
        with self._explained():
            return self.chain.send(wallet, self.address, self._calldata(name, arguments))

    def estimate(self, name: str, *arguments: object, sender: bytes = bytes(20)) -> int:
        with self._explained():
            return self.chain.estimate(self.address, self._calldata(name, arguments), sender)

    def topic(self, event: str) -> bytes:
        return event_abi_to_log_topic(self._entries[event])

    def event_data(self, event: str, log: Log) -> tuple[Any, ...]:
        """The event's fields that are not indexed."""
        fields = self._entries[event]["inputs"]
        return decode([collapse_if_tuple(f) for f in fields if not f["indexed"]], log.data)

    def encode(self, name: str, arguments: tuple[object, ...]) -> bytes:
        """A function's arguments, without its selector."""
        return encode(get_abi_input_types(self._entries[name]), arguments)

    def _calldata(self, name: str, arguments: tuple[object, ...]) -> bytes:
        return function_abi_to_4byte_selector(self._entries[name]) + self.encode(name, arguments)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RevertData as revert:
            error = self._explain(revert.data)
            error.receipt = revert.receipt
            raise error from None

    def _explain(self, data: bytes) -> Reverted:
        contract, error = self.artifact.name, self._errors.get(data[:4])
        unexplained = Reverted(f"The {contract} contract refused without giving a reason.")
        if error is None:
            return unexplained
        try:
            name, values = error["name"], decode(get_abi_input_types(error), data[4:])
        except (DecodingError, OverflowError, ValueError):
            return unexplained
        reason = quoted(values[0], 80) if error is _REQUIRE_MESSAGE else name
        return Reverted(f"The {contract} contract refused: {reason}.", name, values)
