"""Everything signed at a table, each piece checked as it is added."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from parlour.errors import ParlourError, Refusal
from parlour.games.match import HIDDEN, OPEN
from parlour.games.rules import Need, NoSuchSeat, Rules, SecretRules
from parlour.table.crypto import Key, signer
from parlour.table.draws import seal
from parlour.table.state import State, WrongSecret
from parlour.table.terms import Terms


class NotSignedBy(Refusal):
    sentence = "Seat {0}'s signature is missing or false."


class NoConsent(Refusal):
    sentence = "Seat {0}'s account has not signed these terms."


class OutOfOrder(ParlourError):
    """A step that does not follow the latest one."""


class Claim(NamedTuple):
    state_hash: bytes
    signature: bytes


class Accusation(NamedTuple):
    """Proof that one seat signed two states for one `n`."""

    seat: int
    n: int
    first: Claim
    second: Claim


class Resignation(NamedTuple):
    seat: int
    signature: bytes


class Opening(NamedTuple):
    seat: int
    salted_secret: bytes


@dataclass(frozen=True)
class Step:
    before: State
    payload: bytes
    state: State
    signatures: dict[int, bytes]
    """By seat. The signature of the seat that took the step is always there."""

    @property
    def seat(self) -> int:
        return self.before.due_seat

    @property
    def is_checkpoint(self) -> bool:
        return len(self.signatures) == len(self.state.commitments)


class Transcript:
    """Each `add_` method raises and changes nothing, or says whether its news was new."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.consents: dict[int, bytes] = {}
        self.steps: list[Step] = []
        self.openings: dict[bytes, Opening] = {}
        """By seal. A seat may seal many times."""
        self.forfeits: dict[tuple[type, int], Accusation | Resignation] = {}
        """By kind and seat. The referee takes whichever reaches it first."""
        self.checks_signatures = True
        """Off only while a node reads its own journal, where it checked them on the way in."""
        self._initial = State.initial(terms)

    @property
    def head(self) -> State:
        return self.state(len(self.steps))

    @property
    def forfeit(self) -> Accusation | Resignation | None:
        return next(iter(self.forfeits.values()), None)

    @property
    def has_all_consents(self) -> bool:
        return len(self.consents) == len(self.terms.seats)

    def state(self, n: int) -> State:
        return self.steps[n - 1].state if n else self._initial

    def is_checkpoint(self, n: int) -> bool:
        """Whether all seats signed state `n`. Their consents stand for state 0."""
        return self.steps[n - 1].is_checkpoint if n else self.has_all_consents

    def latest_checkpoint(self) -> int:
        return next((n for n in range(len(self.steps), 0, -1) if self.is_checkpoint(n)), 0)

    def add_consent(self, seat: int, signature: bytes) -> bool:
        self._require_seat(seat)
        account = self.terms.seats[seat].account
        if self.checks_signatures and signer(self.terms.id, signature) != account:
            raise NoConsent(seat)
        is_new = seat not in self.consents
        self.consents.setdefault(seat, signature)
        return is_new

    def add_step(self, n: int, payload: bytes, signatures: Mapping[int, bytes]) -> bool:
        """Add the next step, or signatures to a known one. A rival step accuses its signer."""
        if not 1 <= n <= len(self.steps) + 1:
            raise OutOfOrder(f"Step {n} does not follow step {len(self.steps)}.")
        known = self.steps[n - 1] if n <= len(self.steps) else None
        if known and known.payload == payload:
            news = {seat: sig for seat, sig in signatures.items() if seat not in known.signatures}
            self._check_signatures(known.state, news)
            known.signatures.update(news)
            return bool(news)

        before = self.state(n - 1)
        step = Step(before, payload, before.after(payload), dict(signatures))
        if step.seat not in signatures:
            raise NotSignedBy(step.seat)
        self._check_signatures(step.state, signatures)
        if known:
            claims = (Claim(each.state.hash, each.signatures[step.seat]) for each in (known, step))
            return self.add_accusation(Accusation(step.seat, n, *claims))
        self._append(step)
        return True

    def take(self, payload: bytes, key: Key) -> Step:
        """Sign and add the next step, with the key of the seat that is due."""
        step = Step(self.head, payload, self.head.after(payload), {})
        step.signatures[step.seat] = key.sign(self._message(step.state))
        self._append(step)
        return step

    def countersign(self, keys: Mapping[int, Key]) -> bool:
        """Sign the latest state for each of these seats that has not."""
        signatures = self.steps[-1].signatures
        missing = keys.keys() - signatures.keys()
        for seat in missing:
            signatures[seat] = keys[seat].sign(self._message(self.head))
        return bool(missing)

    def add_opening(self, seat: int, opening: bytes) -> bool:
        self._require_seat(seat)
        sealed = seal(self.terms.id, seat, opening)
        if sealed not in self.seals_of(seat):
            raise WrongSecret(seat)
        is_new = sealed not in self.openings
        self.openings[sealed] = Opening(seat, opening)
        return is_new

    def seals_of(self, seat: int) -> list[bytes]:
        return [s.payload for s in self.steps if s.before.need is Need.SEAL and s.seat == seat]

    def add_accusation(self, accusation: Accusation) -> bool:
        seat, n, first, second = accusation
        if first.state_hash == second.state_hash:
            raise ParlourError("An accusation needs two different states.")
        for claim in (first, second):
            self._require_key(seat, self.terms.state_message(n, claim.state_hash), claim.signature)
        return self._add_forfeit(accusation)

    def add_resignation(self, resignation: Resignation) -> bool:
        self._require_key(resignation.seat, self.terms.resignation_message(), resignation.signature)
        return self._add_forfeit(resignation)

    def cut(self, n: int) -> "Transcript":
        """A copy without the steps after `n`, or the openings of what they sealed."""
        other = copy(self)
        other.steps, other.forfeits = self.steps[:n], dict(self.forfeits)
        other.openings = {
            sealed: opening
            for sealed, opening in self.openings.items()
            if sealed in other.seals_of(opening.seat)
        }
        return other

    def secrets(self) -> dict[bytes, bytes]:
        """By seal, each opened secret that is legal and gives the answers made under that seal."""
        # An opening step may clear the game for another round, so the audit is of the game before.
        audited: dict[bytes, Rules] = {}
        closed: set[bytes] = set()
        for step in self.steps if self.openings else ():
            if step.before.need is Need.OPEN:
                closed.add(step.before.seals[step.seat])
            audited |= dict.fromkeys(set(step.state.seals) - closed, step.state.game)
        return {
            sealed: salted[32:]
            for sealed, (seat, salted) in self.openings.items()
            if isinstance(game := audited[sealed], SecretRules)
            and game.is_truthful(seat, salted[32:])
        }

    def moves(self) -> list[tuple[int, str]]:
        """The game as its record tells it: each move's words, after the `n` of its step."""
        secrets = self.secrets()
        return [
            (step.state.n, words)
            for step in self.steps
            for words in _words(
                step, secrets.get(step.state.seals[step.seat]) if step.state.seals else None
            )
        ]

    def _append(self, step: Step) -> None:
        self.steps.append(step)
        if step.before.need is Need.OPEN:
            self.openings[step.before.seals[step.seat]] = Opening(step.seat, step.payload)

    def _message(self, state: State) -> bytes:
        return self.terms.state_message(state.n, state.hash)

    def _add_forfeit(self, forfeit: Accusation | Resignation) -> bool:
        return self.forfeits.setdefault((type(forfeit), forfeit.seat), forfeit) is forfeit

    def _check_signatures(self, state: State, signatures: Mapping[int, bytes]) -> None:
        if not self.checks_signatures:
            return
        message = self._message(state)
        for seat, signature in signatures.items():
            self._require_key(seat, message, signature)

    def _require_key(self, seat: int, message: bytes, signature: bytes) -> None:
        self._require_seat(seat)
        if signer(message, signature) != self.terms.seats[seat].key:
            raise NotSignedBy(seat)

    def _require_seat(self, seat: int) -> None:
        if not 0 <= seat < len(self.terms.seats):
            raise NoSuchSeat(seat)


def _words(step: Step, secret: bytes | None) -> tuple[str, ...]:
    game, need = step.state.game, step.before.need
    if need is Need.MOVE or (need is Need.ANSWER and secret is None):
        return (game.words(step.payload),)
    if need is Need.SEAL and isinstance(game, SecretRules):
        hidden = f"{game.VERBS[game.secret_verb()].word} {HIDDEN}"
        return (hidden if secret is None else game.secret_words(secret),)
    if need is Need.OPEN and secret is None:
        return (f"{OPEN} {step.payload[32:].hex()}",)
    return step.state.draw.outcomes if step.state.draw else ()
