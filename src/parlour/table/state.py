"""How one state of a table leads to the next: the twin of `Steps.sol`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from parlour.errors import Refusal
from parlour.games.rules import Need, Rules, SecretRules
from parlour.table.crypto import keccak, word
from parlour.table.draws import WordStream, commitment, seal
from parlour.table.terms import Terms

ZERO = bytes(32)
MAX_PAYLOAD = 255


class WrongSeatCount(Refusal):
    sentence = "This game cannot be played with {0} seats."


class KeyUsedTwice(Refusal):
    sentence = "Two seats have the same table key."


class MalformedStep(Refusal):
    sentence = "Step {0} is malformed."


class WrongSecret(Refusal):
    sentence = "Seat {0} showed a secret that it had not committed to."


class GameIsOver(Refusal):
    sentence = "The game is over."


class Draw(NamedTuple):
    word: bytes
    outcomes: tuple[str, ...]


@dataclass(frozen=True)
class State:
    """A table after `n` steps. Nothing changes `game` once it is part of a state."""

    terms: Terms
    game: Rules
    commitments: tuple[bytes, ...]
    n: int = 0
    revealed: int = 0
    pool: bytes = ZERO
    history: bytes = ZERO
    seals: tuple[bytes, ...] = ()
    draws: int = 0
    """How many are complete. This and `draw` are not hashed: the history implies them."""
    draw: Draw | None = None
    """The draw that the latest step completed, if any."""

    @classmethod
    def initial(cls, terms: Terms) -> Self:
        game = terms.game(terms.options)
        if game.seats != len(terms.seats):
            raise WrongSeatCount(len(terms.seats))
        if len({seat.key for seat in terms.seats}) < game.seats:
            raise KeyUsedTwice
        return cls(terms, game, tuple(seat.commitment for seat in terms.seats))

    @cached_property
    def hash(self) -> bytes:
        terms = self.terms
        fields: list[int | bytes] = [self.n, self.revealed, terms.clock, terms.venue.rules]
        keys = [word(seat.key) for seat in terms.seats]
        lists = (keys, self.commitments, self.seals, [self.game.encode()])
        return keccak(
            *map(word, fields), self.pool, self.history, *(keccak(*each) for each in lists)
        )

    @property
    def need(self) -> Need | None:
        """What the next step is for; None while it only says that its seat is ready."""
        return self.game.need if self.n >= len(self.commitments) else None

    @property
    def due_seat(self) -> int:
        if self.need is None:
            return self.n
        return self.revealed if self.need is Need.CHANCE else self.game.seat

    def after(self, payload: bytes) -> "State":
        """The state after the due seat's step, or a `Refusal`."""
        if len(payload) > MAX_PAYLOAD:
            raise MalformedStep(self.n + 1)
        state = replace(self, n=self.n + 1, history=keccak(self.history, payload), draw=None)
        if self.need is None:
            self._expect(not payload)
            return state
        if self.need is Need.OVER:
            raise GameIsOver
        if self.need is Need.CHANCE:
            self._expect(len(payload) == 64)
            return state._reveal(payload[:32], payload[32:])

        game, seat = self.game.copy(), self.due_seat
        seals = self.seals
        if isinstance(game, SecretRules) and self.need is Need.SEAL:
            self._expect(len(payload) == 32)
            seals = _with(seals or (ZERO,) * game.seats, seat, payload)
            game.seal()
        elif isinstance(game, SecretRules) and self.need is Need.OPEN:
            self._expect(len(payload) >= 32)
            game.open(self.unseal(seat, payload))
        else:
            game.play(payload)
        return replace(state, game=game, seals=seals)

    def unseal(self, seat: int, opening: bytes) -> bytes:
        """The secret in an opening, if it is the one that `seat` sealed."""
        if seat >= len(self.seals) or seal(self.terms.id, seat, opening) != self.seals[seat]:
            raise WrongSecret(seat)
        return opening[32:]

    def _reveal(self, secret: bytes, next_commitment: bytes) -> "State":
        seat = self.revealed
        if commitment(self.terms.seats[seat].key, secret) != self.commitments[seat]:
            raise WrongSecret(seat)
        state = replace(self, commitments=_with(self.commitments, seat, next_commitment))
        pool = keccak(self.pool, secret)
        if seat + 1 < len(self.commitments):
            return replace(state, revealed=seat + 1, pool=pool)

        game = self.game.copy()
        joint = keccak(self.terms.id, word(self.n - 1), pool)
        draw = Draw(joint, tuple(draw_outcomes(game, joint)))
        return replace(state, game=game, draws=self.draws + 1, revealed=0, pool=ZERO, draw=draw)

    def _expect(self, well_formed: bool) -> None:
        if not well_formed:
            raise MalformedStep(self.n + 1)


def draw_outcomes(game: Rules, random_word: bytes) -> list[str]:
    """Play every chance outcome up to the next decision, as `IRules.draw` does."""
    stream, outcomes = WordStream(random_word), []
    while game.need is Need.CHANCE:
        action = game.outcome(stream)
        game.play(action)
        outcomes.append(game.words(action))
    return outcomes


def _with(values: tuple[bytes, ...], index: int, value: bytes) -> tuple[bytes, ...]:
    return (*values[:index], value, *values[index + 1 :])
