"""Putting the contracts on a chain, and finding them there again."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rlp
from eth_utils.address import to_checksum_address
from filelock import FileLock

from parlour import jsontext
from parlour.chain.artifacts import CONTRACTS, Artifact, Artifacts, all_contracts
from parlour.chain.base import Chain
from parlour.chain.contract import Contract
from parlour.chain.errors import ChainError
from parlour.chain.types import Receipt, Wallet
from parlour.chain.wallets import KeyWallet
from parlour.files import StorageError, private_folder, read_file, write_file
from parlour.table.crypto import keccak
from parlour.table.fields import BadField, bytes_field, field, list_field, number_field

if TYPE_CHECKING:
    from parlour.chain.rpc import RpcChain

FORMAT = 1


def deploy_embedded(chain: Chain, artifacts: Artifacts) -> dict[str, bytes]:
    """Deploy everything from an account used for nothing else, so the addresses never vary."""
    wallet = KeyWallet(keccak(b"deployer"))
    chain.top_up(wallet.address)
    addresses = {name: _created_by(wallet, nonce) for nonce, name in enumerate(CONTRACTS)}
    for name, address in addresses.items():
        if not chain.code(address):
            chain.send(wallet, b"", artifacts(name).creation_code)
    return addresses


def deploy_plugged(chain: Chain, artifact: Artifact) -> bytes:
    """On the embedded chain, at an address that depends on no other installed game."""
    wallet = KeyWallet(keccak(b"deployer", artifact.creation_code))
    address = _created_by(wallet, 0)
    if not chain.code(address):
        chain.top_up(wallet.address)
        chain.send(wallet, b"", artifact.creation_code)
    return address


class Deployments:
    """The addresses on one lasting chain, kept in `<folder>/<chain id>.json`."""

    def __init__(self, chain: "RpcChain", folder: Path, artifacts: Artifacts) -> None:
        self._chain, self._artifacts = chain, artifacts
        self.path = private_folder(folder) / f"{chain.chain_id}.json"

    def find(self, name: str) -> bytes | None:
        """The contract's address, if it is deployed and holds this version's code."""
        address = self._entry(name)[0]
        return address if address and self._contract(name, address).holds_expected_code() else None

    def every(self, name: str) -> list[tuple[Contract, int]]:
        """Its deployments of every release, each with the block of its first events."""
        entries, earlier = self._read()
        named = [entry for entry in earlier if entry["name"] == name]
        places = map(self._place, [*named, *([entries[name]] if name in entries else [])])
        found = ((self._contract(name, address), block) for address, block in places)
        return [(contract, block) for contract, block in found if contract.version()]

    def first_block(self, name: str) -> int:
        """The block from which this node reads the contract's events."""
        return self._entry(name)[1]

    def missing(self, names: Sequence[str] = ()) -> list[str]:
        """Of these contracts, or else of all, the plug-ins' included."""
        return [name for name in names or all_contracts() if not self.find(name)]

    def estimate(self, name: str, wallet: Wallet) -> int:
        return self._chain.estimate(b"", self._artifacts(name).creation_code, wallet.address)

    def deploy_missing(
        self, wallet: Wallet, names: Sequence[str] = ()
    ) -> Iterator[tuple[str, Receipt | None]]:
        """Yields each contract once it is there, with its receipt if this run got one."""
        with FileLock(self.path.with_suffix(".lock")):
            for name in self.missing(names):
                yield name, self._deploy(name, wallet)

    def adopt(self, name: str, address: bytes) -> None:
        """Use somebody else's deployment from now on, unless one is known already."""
        with FileLock(self.path.with_suffix(".lock")):
            if not self.find(name):
                self._save(name, address)

    def _deploy(self, name: str, wallet: Wallet) -> Receipt | None:
        # The address is saved first. After an interruption, the transaction is waited for.
        outbox = self._chain.outbox(wallet.address)
        outbox.await_others()
        if self.find(name):
            return None
        code = self._artifacts(name).creation_code
        receipt = outbox.send(
            wallet, b"", code, lambda nonce: self._save(name, _created_by(wallet, nonce))
        )
        # Waits for a node that is slow to show it, whose silence would be a reason to pay again.
        if not any(self.find(name) for _ in self._chain.patience.attempts()):
            raise ChainError(f"{name} was deployed, but the node does not show its code yet.")
        return receipt

    def _save(self, name: str, address: bytes) -> None:
        entries, earlier = self._read()
        if (old := self._entry(name)[0]) and self._contract(name, old).version():
            earlier.append({"name": name} | entries[name])
        entries[name] = {
            "address": to_checksum_address(address),
            "block": self._chain.latest().number,
        }
        data = {"format": FORMAT, "chain_id": self._chain.chain_id, "contracts": entries}
        data |= {"earlier": earlier} if earlier else {}
        write_file(self.path, json.dumps(data, indent=2) + "\n", 0o644)

    def _contract(self, name: str, address: bytes) -> Contract:
        return Contract(self._chain, self._artifacts(name), address)

    def _entry(self, name: str) -> tuple[bytes | None, int]:
        entry = self._read()[0].get(name)
        return (None, 0) if entry is None else self._place(entry)

    def _place(self, entry: object) -> tuple[bytes, int]:
        try:
            return bytes_field(entry, "address", 20), number_field(entry, "block", 64)
        except BadField:
            raise self._broken() from None

    def _read(self) -> tuple[dict[str, Any], list[Any]]:
        """The contracts in use, by name, and those that they replaced."""
        if not self.path.exists():
            return {}, []
        try:
            data = jsontext.loads(read_file(self.path))
            if field(data, "format", int) > FORMAT:
                raise StorageError(f"{self.path} was written by a newer Parlour.")
            earlier = list_field(data, "earlier") if "earlier" in data else []
            for entry in earlier:
                field(entry, "name", str)
            return field(data, "contracts", dict), earlier
        except (ValueError, BadField):
            raise self._broken() from None

    def _broken(self) -> StorageError:
        return StorageError(f"{self.path} is not a deployment file; mend it or move it away.")


def _created_by(wallet: Wallet, nonce: int) -> bytes:
    # web3 has this too, but takes half a second to import.
    return keccak(rlp.encode([wallet.address, nonce]))[12:]
