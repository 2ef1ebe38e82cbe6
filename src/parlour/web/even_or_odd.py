"""Even or Odd for the site's guests. The contract alone judges it."""

import asyncio
from collections import OrderedDict
from typing import Literal

from pydantic import BaseModel

from parlour.chain.even_or_odd import EvenOrOdd
from parlour.node.results import save_even_or_odd
from parlour.store.logins import Login
from parlour.table.fields import to_hex
from parlour.web.backend import Backend

_REMEMBERED_ROUNDS = 500


class Round(BaseModel):
    winner: str
    choice: str
    player_played: int
    cpu_played: int
    text: str
    """As the contract wrote it."""
    contract: str
    transaction: str
    block: int
    gas: int


class EvenOrOddDesk:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # The contract keeps one choice for each caller, and all guests call as the host.
        self._turn = asyncio.Lock()
        self._rounds: OrderedDict[tuple[object, ...], Round] = OrderedDict()

    async def play(
        self, login: Login, key: str, choice: Literal["EVEN", "ODD"], number: int
    ) -> Round:
        """A `key` that this login has just used for this very bet gives that round again."""
        bet = (login.id, key, choice, number)
        async with self._turn:
            if bet not in self._rounds:
                played = await self._backend.on_chain(self._play, login, choice, number)
                self._rounds[bet] = played
                if len(self._rounds) > _REMEMBERED_ROUNDS:
                    self._rounds.popitem(last=False)
            return self._rounds[bet]

    def _play(self, login: Login, choice: str, number: int) -> Round:
        ledger = self._backend.ledger
        contract = ledger.contract("EvenOrOdd")
        with self._backend.wallet() as wallet:
            game = EvenOrOdd(contract, wallet)
            game.choose(choice)
            played = game.play(number)
        save_even_or_odd(self._backend.node.store, ledger, login.name, played, login.id)
        winner, chosen, player, cpu = (part.split(": ")[1] for part in played.result.split(" | "))
        return Round(
            winner=winner,
            choice=chosen,
            player_played=int(player),
            cpu_played=int(cpu),
            text=played.result,
            contract=to_hex(contract.address),
            transaction=to_hex(played.receipt.transaction),
            block=played.receipt.block,
            gas=played.receipt.gas,
        )
