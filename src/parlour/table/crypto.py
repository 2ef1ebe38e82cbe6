"""Keccak and secp256k1 as the referee uses them. Addresses are 20 bytes, signatures 64."""

import coincurve
from sha3 import keccak_256  # type: ignore[import-untyped]

SIGNATURE_SIZE = 64


def keccak(*parts: bytes) -> bytes:
    """Solidity's `keccak256(abi.encodePacked(...))`."""
    return keccak_256(b"".join(parts)).digest()  # type: ignore[no-any-return]


def word(value: int | bytes) -> bytes:
    """A number or an address as `abi.encode` pads it."""
    return value.to_bytes(32) if isinstance(value, int) else value.rjust(32, b"\0")


def compact(signature: bytes) -> bytes:
    """r, s and v as ERC-2098 packs them: v's parity goes into the top bit of s."""
    parity = signature[64] % 27
    return signature[:32] + bytes([signature[32] | parity << 7]) + signature[33:64]


def signer(message: bytes, signature: bytes) -> bytes | None:
    """The address that signed, or None for anything that the referee would refuse."""
    if len(signature) != SIGNATURE_SIZE:
        return None
    parity, top = divmod(signature[32], 128)
    r, s = signature[:32], bytes([top]) + signature[33:]
    if int.from_bytes(s) > coincurve.utils.GROUP_ORDER_INT // 2:
        return None
    try:
        key = coincurve.PublicKey.from_signature_and_message(r + s + bytes([parity]), message, None)
    except ValueError:
        return None
    return _address(key)


class Key:
    def __init__(self, secret: bytes) -> None:
        self._key = coincurve.PrivateKey(secret)
        self.address = _address(self._key.public_key)

    def sign(self, message: bytes) -> bytes:
        return compact(self._key.sign_recoverable(message, None))


def _address(key: coincurve.PublicKey) -> bytes:
    return keccak(key.format(compressed=False)[1:])[12:]
