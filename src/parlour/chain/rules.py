"""A game played by its Solidity rules."""

from collections.abc import Sequence

from parlour.chain.contract import Contract
from parlour.games.rules import Need, Rules, Standing
from parlour.table.outcome import seats_in


class SolidityRules:
    """Has the methods of the Python rules, but asks the contract for everything."""

    def __init__(self, contract: Contract, game: type[Rules], numbers: Sequence[int]) -> None:
        self._contract = contract
        self._verbs = game.VERBS
        self._encoded: bytes
        self._encoded, self.seats = contract.call("setup", numbers)

    @property
    def need(self) -> Need:
        return Need(self._encoded[0])

    @property
    def seat(self) -> int:
        return self._encoded[1]

    @property
    def winners(self) -> tuple[int, ...]:
        return seats_in(self._encoded[2])

    def encode(self) -> bytes:
        return self._encoded

    def legal(self) -> list[str]:
        _, bits = self._contract.call("report", self._encoded)
        return [verb.word for index, verb in enumerate(self._verbs) if bits >> index & 1]

    def points(self) -> Sequence[int]:
        return list(self._contract.call("report", self._encoded)[0])

    def play(self, action: bytes) -> None:
        self._encoded = self._contract.call("play", self._encoded, action)

    def draw(self, word: bytes) -> None:
        self._encoded = self._contract.call("draw", self._encoded, word)

    def standing(self, seat: int) -> Standing:
        return Standing(self._contract.call("standing", self._encoded, seat))

    def forfeit(self, seat: int) -> None:
        self._encoded = self._contract.call("forfeit", self._encoded, seat)

    def disqualify(self, seat: int) -> None:
        self._encoded = self._contract.call("disqualify", self._encoded, seat)

    def check_secret(self, secret: bytes) -> None:
        self._contract.call("checkSecret", secret)

    def seal(self) -> None:
        self._encoded = self._contract.call("seal", self._encoded)

    def open(self, secret: bytes) -> None:
        self._encoded = self._contract.call("open", self._encoded, secret)
