"""What can go wrong on a chain. This module is quick to import."""

from typing import TYPE_CHECKING, Any

from parlour.errors import ParlourError

if TYPE_CHECKING:
    from parlour.chain.types import Receipt


class ChainError(ParlourError):
    """The network failed or refused. Trying again later may work."""

    receipt: "Receipt | None" = None
    """If a transaction was mined, and so paid for, all the same."""


class NoFunds(ChainError):
    """The account cannot pay for a transaction."""


class Reverted(ChainError):
    """A contract refused. `name` and `values` are its custom error's, if it gave one."""

    def __init__(self, sentence: str, name: str = "", values: tuple[Any, ...] = ()) -> None:
        super().__init__(sentence)
        self.name, self.values = name, values


class RevertData(ParlourError):
    """A revert as the node reports it, before any ABI has explained it."""

    def __init__(self, data: bytes, receipt: "Receipt | None" = None) -> None:
        super().__init__(data)
        self.data, self.receipt = data, receipt

    def __str__(self) -> str:
        return "The node says that the transaction reverts."
