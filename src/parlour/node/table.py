"""One node's seats at one table: the game loop that every mode shares."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from parlour.chain.types import Receipt
from parlour.errors import ParlourError
from parlour.files import StorageError
from parlour.games.rules import Need, NotDue, SecretRules, View
from parlour.node.feed import Event, Notice, Played, Posted
from parlour.node.history import History, outcome_entry, receipt_entry
from parlour.node.journal import Journal
from parlour.node.results import save_result
from parlour.node.setup import Mode
from parlour.table import messages
from parlour.table.calls import PostedStep
from parlour.table.draws import SeatSecrets, seal
from parlour.table.messages import Message
from parlour.table.outcome import Outcome, Status
from parlour.table.transcript import Resignation, Transcript


class NotYourTurn(ParlourError):
    """A move by a seat that has no decision to make."""


class Table:
    """Thread-safe. Nothing that it signs or sees leaves it before the journal holds it."""

    def __init__(self, journal: Journal, defer_saving: bool = False) -> None:
        """With `defer_saving`, for a table that talks to nobody, the journal waits for `save`."""
        self.journal, self.setup, self.terms = journal, journal.setup, journal.setup.terms
        self.history = History(self.setup, journal.past)
        self.lock = threading.RLock()
        self.feed: list[Event] = []
        self.listeners: list[Callable[[], None]] = []
        """Called after every change, from whichever thread made it."""
        self.send: Callable[[Message], None] = lambda message: None
        """Takes what the other nodes should hear, and must not block."""
        self.deadline: float | None = None
        """When the referee's clock runs out, by this machine's time."""
        self.last_progress = time.monotonic()
        self.failure: StorageError | None = None
        self._secrets = {seat: SeatSecrets(seed) for seat, seed in journal.seeds.items()}
        self._defer_saving = defer_saving
        self._outgoing: list[Message] = []
        self._told = 0
        self._tell_steps()

    @property
    def transcript(self) -> Transcript:
        return self.history.transcript

    @property
    def outcome(self) -> Outcome | None:
        """The result, once it is recorded."""
        return self.history.outcome

    @property
    def is_decided(self) -> bool:
        """Whether play has ended, though the result may not be recorded yet."""
        return (
            bool(self.outcome or self.transcript.forfeit) or self.transcript.head.need is Need.OVER
        )

    @property
    def deciding(self) -> int | None:
        """The local seat that must now choose a move, if any."""
        with self.lock:
            head = self.transcript.head
            is_choice = head.need in (Need.MOVE, Need.SEAL)
            return head.due_seat if is_choice and self._may_step() else None

    def view(self, seat: int | None = None) -> View:
        with self.lock:
            secret = None if seat is None else self.journal.hidden.get(seat)
            return self.transcript.head.game.view(seat, secret)

    def record(self) -> dict[str, Any]:
        with self.lock:
            return self.history.record()

    def play(self, seat: int, words: str) -> None:
        """Make a local seat's move, and every step after it that needs no decision."""
        with self._changing():
            head, game = self.transcript.head, self.transcript.head.game
            action = game.parse(words)
            if self.is_decided:
                raise NotDue(Need.OVER)
            if seat != self.deciding:
                raise NotYourTurn("It is not your turn.")
            if isinstance(game, SecretRules) and head.need is Need.SEAL:
                if action[0] != game.secret_verb():
                    raise NotDue(Need.SEAL)
                game.check_secret(action[1:])
                self.journal.hidden[seat] = action[1:]
                action = seal(self.terms.id, seat, self._opening(seat))
            self._step(action)

    def resign(self, seat: int) -> None:
        with self._changing():
            if self.is_decided:
                raise NotDue(Need.OVER)
            if not self.transcript.has_all_consents:
                self.conclude(Outcome(Status.VOID))
                return
            signature = self._secrets[seat].key.sign(self.terms.resignation_message())
            self._add(messages.forfeit(Resignation(seat, signature)), ours=True)

    def consent(self, seat: int, signature: bytes) -> None:
        with self._changing():
            self._add(messages.consent(seat, signature), ours=True)

    def receive(self, message: object) -> bool:
        """Take a piece of transcript from a peer or the chain. Returns whether it was news."""
        with self._changing():
            if self.outcome and messages.kind_of(message) != "opening":
                return False
            return self._add(message, ours=False)

    def proceed(self) -> None:
        """Take whatever steps were left untaken when the journal was last closed."""
        with self._changing():
            pass

    def go_on_chain(self, why: str) -> None:
        """From now on steps need no checkpoint, and travel through the referee."""
        with self._changing():
            if not self.history.on_chain:
                self._keep({"type": "on_chain"})
                self.feed.append(Notice(why))

    def note_posted(self, function: str, receipt: Receipt) -> None:
        with self._changing():
            self._keep(receipt_entry(receipt))
            self.feed.append(Posted(function, receipt))

    def conclude(
        self,
        outcome: Outcome,
        transaction: bytes | None = None,
        n: int = 0,
        rivals: Sequence[PostedStep] = (),
    ) -> None:
        """The referee's game is the first `n` steps of this one, and then the `rivals`."""
        with self._changing():
            if self.outcome:
                return
            if outcome.status in (Status.FINISHED, Status.TIMED_OUT) and n < self.transcript.head.n:
                self._take_the_referees_game(n, rivals)
            self._keep(outcome_entry(outcome, transaction))

    def tell(self, event: Event) -> None:
        with self.lock:
            self.feed.append(event)
        self._notify()

    def save(self) -> None:
        self._defer_saving = False
        self.proceed()

    def close(self) -> None:
        """Stop for good, and let another process take the seats."""
        with self.lock:
            self.failure = self.failure or StorageError("The table is closed.")
            self.journal.close()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock:
            if self.failure:
                raise self.failure
            try:
                yield
                self._take_automatic_steps()
                self._commit()
            except BaseException as error:
                # Unless it was a refusal, memory may now be ahead of the disk, and going on could
                # mean signing twice after a restart.
                if isinstance(error, StorageError):
                    self.failure = error
                elif not isinstance(error, ParlourError):
                    self.failure = StorageError("The table was stopped in the middle of a step.")
                self._notify()
                raise
            self._tell_steps()
            outgoing, self._outgoing = self._outgoing, []
            for message in outgoing:
                self.send(message)
        self._notify()

    def _take_the_referees_game(self, n: int, rivals: Sequence[PostedStep]) -> None:
        """Only together with the outcome: before that, a seat here might sign the rival steps."""
        why = "The last steps did not reach the referee in time, and do not count."
        if rivals:
            cheat = self.setup.names[self.transcript.state(n).due_seat]
            why = f"{cheat} posted a rival move, which stands as nobody accused in time."
        self.feed.append(Notice(why))
        self._keep({"type": "cut", "n": n})
        for step in rivals:
            self._keep(messages.posted(self.transcript, *step))
        # They would not follow from the steps that the feed has already told.
        self._told = len(self.transcript.steps)

    def _commit(self) -> None:
        if self._defer_saving and not self.outcome:
            return
        self.journal.commit()
        if self.outcome and not self.journal.is_finished:
            save_result(self.journal, self.history)
            self.journal.finish()

    def _take_automatic_steps(self) -> None:
        while True:
            self._countersign()
            payload = self._automatic_payload() if self._may_step() else None
            if payload is None:
                break
            self._step(payload)
        if self.is_decided:
            # A secret has no more value, and the record needs it.
            for seat in self.journal.hidden:
                if self._is_sealed(seat):
                    self._add(messages.opening(seat, self._opening(seat)), ours=True)
            if self.setup.mode is Mode.OFFLINE and not self.outcome:
                self._keep(outcome_entry(self.history.expected_outcome(), None))

    def _may_step(self) -> bool:
        head = self.transcript.head
        if self.is_decided or head.due_seat not in self._secrets:
            return False
        on_chain = self.history.on_chain and self.transcript.has_all_consents
        return on_chain or self.transcript.is_checkpoint(head.n)

    def _automatic_payload(self) -> bytes | None:
        head = self.transcript.head
        if head.need is None:
            return b""
        if head.need is Need.CHANCE:
            return self._secrets[head.due_seat].reveal(head.draws)
        if head.need is Need.ANSWER and isinstance(head.game, SecretRules):
            return head.game.answer(self.journal.hidden[head.due_seat])
        return self._opening(head.due_seat) if head.need is Need.OPEN else None

    def _step(self, payload: bytes) -> None:
        head = self.transcript.head
        step = self.transcript.take(payload, self._secrets[head.due_seat].key)
        self._journal_and_send(messages.step(step), send=not self.history.on_chain)

    def _countersign(self) -> None:
        head = self.transcript.head
        if not head.n or self.outcome or self.transcript.forfeit:
            return
        # On the chain only the last state is worth a checkpoint: it spares waiting for the clock.
        if self.history.on_chain:
            may_sign = head.need is Need.OVER
        else:
            may_sign = self.transcript.is_checkpoint(head.n - 1)
        keys = {seat: secrets.key for seat, secrets in self._secrets.items()}
        if may_sign and self.transcript.countersign(keys):
            self._journal_and_send(messages.step(self.transcript.steps[-1]), send=True)

    def _add(self, message: object, ours: bool) -> bool:
        known_steps = len(self.transcript.steps)
        news = messages.apply(self.transcript, message)
        if news is None:
            return False
        # A relay passes a step on twice: for the others to sign, and once they all have.
        worth_relaying = (
            news["type"] != "step" or news["n"] > known_steps or all(news["signatures"])
        )
        self._journal_and_send(news, send=ours or (self.setup.is_host and worth_relaying))
        return True

    def _journal_and_send(self, message: Message, send: bool) -> None:
        self.journal.add(message)
        self.last_progress = time.monotonic()
        if send and self.setup.is_shared:
            messages.append(self._outgoing, message)

    def _keep(self, entry: Message) -> None:
        self.history.add(entry)
        self.journal.add(entry)

    def _opening(self, seat: int) -> bytes:
        return self._secrets[seat].salt + self.journal.hidden[seat]

    def _is_sealed(self, seat: int) -> bool:
        return seal(self.terms.id, seat, self._opening(seat)) in self.transcript.head.seals

    def _tell_steps(self) -> None:
        steps, self._told = self.transcript.steps[self._told :], len(self.transcript.steps)
        self.feed += [Played(step) for step in steps if step.state.game is not step.before.game]

    def _notify(self) -> None:
        for listener in list(self.listeners):
            listener()
