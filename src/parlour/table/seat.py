"""The whole signing policy, with no I/O: moves and messages go in, and effects come out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from parlour.errors import ParlourError, Refusal
from parlour.games.rules import Need, NotDue, Rules, SecretRules
from parlour.table import messages
from parlour.table.calls import PostedStep
from parlour.table.draws import SeatSecrets, seal
from parlour.table.history import History, outcome_entry
from parlour.table.messages import Message
from parlour.table.outcome import Outcome, Status
from parlour.table.terms import NOWHERE, Terms
from parlour.table.transcript import Resignation, Transcript

_RESENT_STEPS = 3
"""Nodes move in lockstep, so after a lost connection neither can lack more steps than this."""


class NotYourTurn(ParlourError):
    def __init__(self, sentence: str = "It is not your turn.") -> None:
        super().__init__(sentence)


class StaleMove(ParlourError):
    def __init__(self) -> None:
        super().__init__("The game has moved on since you chose that move.")


class TooLate(ParlourError):
    """The game is over for this seat."""


class SecretIsChosen(Refusal):
    sentence = "Your secret is chosen, and cannot be changed."


class Effects(NamedTuple):
    entries: list[Message]
    """For the journal, which must first have `Seat.hidden`."""
    messages: list[Message]
    """For the other nodes, once the entries are durable."""
    notices: list[str]
    """For the people here."""


class Seat:
    """One node's place at a table: one seat, or several that share a keyboard or a site.

    After any inputs, `effects` says what to do. An input that is refused changes nothing.
    """

    def __init__(
        self,
        terms: Terms,
        names: Sequence[str],
        seeds: Mapping[int, bytes],
        hidden: Mapping[int, bytes],
        entries: Iterable[Message],
        relays: bool = False,
        on_chain: bool = False,
    ) -> None:
        self.terms, self.names, self.relays = terms, names, relays
        self.history = History(terms, names, entries)
        self.history.on_chain |= on_chain
        self.hidden = dict(hidden)
        """Each local seat's latest secret in the game."""
        self.local, self.is_shared = frozenset(seeds), len(seeds) < len(terms.seats)
        self.posted = -1
        """The `n` that the referee was last seen to hold."""
        self._secrets = {seat: SeatSecrets(seed) for seat, seed in seeds.items()}
        self._keys = {seat: secrets.key for seat, secrets in self._secrets.items()}
        self._is_final = False
        self._effects = Effects([], [], [])

    @property
    def transcript(self) -> Transcript:
        return self.history.transcript

    @property
    def is_decided(self) -> bool:
        """Whether play has ended, though the result may not be recorded yet."""
        return self.history.outcome is not None or self._has_proof_of_the_end

    @property
    def is_final(self) -> bool:
        """Whether nothing can change the result any more."""
        return bool(self.history.outcome) and (self._is_final or not self.history.recorded_by)

    @property
    def deciding(self) -> int | None:
        """The local seat that must now choose a move, if any."""
        head = self.transcript.head
        return head.due_seat if is_decision(head.need) and self._may_step() else None

    @property
    def awaited(self) -> int:
        """The seat that the table waits for, be it for a step or for a signature."""
        transcript = self.transcript
        head, seats = transcript.head, range(len(self.terms.seats))
        if self.history.on_chain:
            return transcript.state(min(max(self.posted, 0), head.n)).due_seat
        signed = transcript.steps[-1].signatures if head.n else transcript.consents
        return next((seat for seat in seats if seat not in signed), head.due_seat)

    def choosing(self) -> dict[int, Rules]:
        """For each local seat that may choose now, the game as it will be when its move is made."""
        game, deciding = self.transcript.head.game, self.deciding
        found = {} if deciding is None else {deciding: game}
        # Seals go in seat order, but nobody learns anything from one, so all may choose at once.
        while isinstance(game, SecretRules) and game.need is Need.SEAL and not self.is_decided:
            if game.seat in self.local and game.seat not in self.hidden:
                found.setdefault(game.seat, game)
            game = game.copy()
            game.seal()
        return found

    def play(self, seat: int, words: str, at: int | None = None) -> bool:
        """A move chosen `at` some `n`. False if it was made already, as when a client retries."""
        head, steps = self.transcript.head, self.transcript.steps
        game, action = head.game, head.game.parse(words)
        if isinstance(game, SecretRules) and action[0] == game.secret_verb():
            return self._choose_secret(game, seat, action[1:], at in (None, head.n))
        if at is not None and at < head.n and (steps[at].seat, steps[at].payload) == (seat, action):
            return False
        self._require_undecided()
        if at not in (None, head.n):
            raise StaleMove
        if seat != self.deciding:
            raise NotYourTurn
        if head.need is Need.SEAL:
            raise NotDue(Need.SEAL)
        self._step(action)
        return True

    def resign(self, seat: int, at: int | None = None) -> None:
        self._require_undecided()
        if at not in (None, self.transcript.head.n):
            raise StaleMove
        if not self.transcript.has_all_consents:
            self.conclude(Outcome(Status.VOID))
            return
        signature = self._keys[seat].sign(self.terms.resignation_message())
        self._add(messages.forfeit(Resignation(seat, signature)), is_ours=True)

    def consent(self, seat: int, signature: bytes) -> None:
        self._add(messages.consent(seat, signature), is_ours=True)

    def receive(self, message: object) -> bool:
        """Take a piece of transcript from a peer or the chain. Returns whether it was news."""
        if self.history.outcome and messages.kind_of(message) != "opening":
            return False
        return self._add(message, is_ours=False)

    def go_on_chain(self, why: str) -> None:
        """From now on steps need no checkpoint, and travel through the referee."""
        if not self.history.on_chain:
            self._keep({"type": "on_chain"})
            self.say(why)

    def conclude(
        self,
        outcome: Outcome,
        transaction: bytes | None = None,
        n: int = 0,
        rivals: Sequence[PostedStep] = (),
    ) -> None:
        """The referee's game is the first `n` steps of this one, and then the `rivals`."""
        if outcome.status in (Status.FINISHED, Status.TIMED_OUT) and n < self.transcript.head.n:
            # Only together with the outcome: before that, a seat here might sign the rival steps.
            why = "The last steps did not reach the referee in time, and do not count."
            if rivals:
                cheat = self.names[self.transcript.state(n).due_seat]
                why = f"{cheat} posted a rival move, which stands as nobody accused in time."
            self.say(why)
            self._keep({"type": "cut", "n": n})
            for step in rivals:
                self._keep(messages.posted(self.transcript, *step))
        self._keep(outcome_entry(outcome, transaction))

    def undo_the_outcome(self) -> None:
        self._keep({"type": "undone"})
        self.say("The chain has dropped the result, so the table is open again.")

    def finalise(self) -> None:
        self._is_final = True

    def say(self, notice: str) -> None:
        self._effects.notices.append(notice)

    def catch_up(self) -> Iterator[Message]:
        """What a node that has just connected may lack."""
        return messages.everything(self.transcript, max(0, self.transcript.head.n - _RESENT_STEPS))

    def sign_greeting(self, message: bytes) -> bytes:
        """A joiner has one seat."""
        return self._keys[min(self.local)].sign(message)

    def effects(self) -> Effects:
        """Take every step that needs no decision, and hand over all that is to be done."""
        self._countersign()
        while self._may_step() and (payload := self._automatic_payload()) is not None:
            self._step(payload)
            self._countersign()
        if self.terms.venue == NOWHERE and self.is_decided and not self.history.outcome:
            self.conclude(self.history.expected_outcome(), n=self.transcript.head.n)
        # A re-org can undo a time-out, and the game would then go on with the secret known.
        if self._has_proof_of_the_end or self.is_final:
            self._open_secrets()
        effects, self._effects = self._effects, Effects([], [], [])
        return effects

    @property
    def _has_proof_of_the_end(self) -> bool:
        return self.transcript.head.need is Need.OVER or self.transcript.forfeit is not None

    def _require_undecided(self) -> None:
        if self.is_decided:
            raise TooLate("The game is over.")

    def _choose_secret(self, game: SecretRules, seat: int, secret: bytes, is_fresh: bool) -> bool:
        seals_again = seat == self.deciding and game.need is Need.SEAL and is_fresh
        if self.hidden.get(seat) == secret and not seals_again:
            return False
        self._require_undecided()
        if seat in self.hidden and not seals_again:
            raise SecretIsChosen
        if seat not in self.choosing() or game.need is not Need.SEAL:
            raise NotYourTurn
        game.check_secret(secret)
        self.hidden[seat] = secret
        if seals_again:
            self._step(self._next_seal(seat))
        return True

    def _may_step(self) -> bool:
        transcript = self.transcript
        head = transcript.head
        if head.due_seat not in self.local or self.is_decided:
            return False
        if transcript.is_checkpoint(head.n):
            return True
        if not (self.history.on_chain and transcript.has_all_consents):
            return False
        # Another seat's step counts once that seat has paid to post it.
        return head.n <= self.posted or transcript.steps[-1].seat in self.local

    def _automatic_payload(self) -> bytes | None:
        head = self.transcript.head
        seat, need = head.due_seat, head.need
        if need is None:
            return b""
        if need is Need.CHANCE:
            return self._secrets[seat].reveal(head.draws)
        if need is Need.ANSWER and isinstance(head.game, SecretRules):
            return head.game.answer(self.hidden[seat])
        if need is Need.SEAL and seat in self.hidden and not self.transcript.seals_of(seat):
            return self._next_seal(seat)
        return self._opening(seat) if need is Need.OPEN else None

    def _step(self, payload: bytes) -> None:
        step = self.transcript.take(payload, self._keys[self.transcript.head.due_seat])
        self._journal(messages.step(step), and_send=not self.history.on_chain)

    def _countersign(self) -> None:
        transcript = self.transcript
        head = transcript.head
        if not head.n or self.history.outcome or transcript.forfeit:
            return
        # On the chain only the last state is worth a checkpoint: it spares waiting for the clock.
        if self.history.on_chain:
            may_sign = head.need is Need.OVER
        else:
            may_sign = transcript.is_checkpoint(head.n - 1)
        if may_sign and transcript.countersign(self._keys):
            self._journal(messages.step(transcript.steps[-1]), and_send=True)

    def _open_secrets(self) -> None:
        """They have no more value, and the record needs them."""
        for seat in self.hidden:
            opening = self._opening(seat)
            if seal(self.terms.id, seat, opening) in self.transcript.head.seals:
                self._add(messages.opening(seat, opening), is_ours=True)

    def _next_seal(self, seat: int) -> bytes:
        salt = self._secrets[seat].salt_of(len(self.transcript.seals_of(seat)))
        return seal(self.terms.id, seat, salt + self.hidden[seat])

    def _opening(self, seat: int) -> bytes:
        number = max(0, len(self.transcript.seals_of(seat)) - 1)
        return self._secrets[seat].salt_of(number) + self.hidden[seat]

    def _add(self, message: object, is_ours: bool) -> bool:
        known_steps = len(self.transcript.steps)
        news = messages.apply(self.transcript, message)
        if news is None:
            return False
        # A relay passes a step on twice: for the others to sign, and once they all have.
        worth_relaying = (
            news["type"] != "step" or news["n"] > known_steps or all(news["signatures"])
        )
        self._journal(news, and_send=is_ours or (self.relays and worth_relaying))
        return True

    def _journal(self, message: Message, and_send: bool) -> None:
        messages.append(self._effects.entries, message)
        if and_send and self.is_shared:
            messages.append(self._effects.messages, message)

    def _keep(self, entry: Message) -> None:
        self.history.add(entry)
        self._effects.entries.append(entry)


def is_decision(need: Need | None) -> bool:
    return need is Need.MOVE or need is Need.SEAL
