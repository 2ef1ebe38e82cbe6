"""Every seat but one, acting together. They see all that the honest seat has ever signed."""

from contextlib import suppress
from copy import deepcopy

from parlour.errors import ParlourError, Refusal
from parlour.games.rules import Need
from parlour.table import messages
from parlour.table.calls import Call, Calls
from parlour.table.draws import seal
from parlour.table.transcript import Accusation, Claim, Resignation, Step, Transcript


class Conspiracy:
    def __init__(self, victim, secrets, referee, wallet):
        """`secrets` are the conspirators', by seat."""
        self.victim, self.terms, self.secrets = victim, victim.terms, secrets
        self.keys = {seat: each.key for seat, each in secrets.items()}
        self.referee, self.wallet = referee, wallet
        self.consents = {}
        self.said, self.posted = [], []
        self._openings = {}

    @property
    def slot(self):
        return self.referee.slot(self.terms.id)

    def branch(self, n=None):
        """The victim's first `n` steps, with every signature that the conspirators can add."""
        copy = Transcript(self.terms)
        copy.consents = self.consents | self.victim.transcript().consents
        for step in self.victim.transcript().steps[:n]:
            copy.steps.append(Step(step.before, step.payload, step.state, dict(step.signatures)))
            copy.countersign(self.keys)
        return copy

    def extend(self, branch, rng, most_steps, is_fair=True):
        """Take steps for as long as a conspirator is due."""
        for _ in range(most_steps):
            head = branch.head
            if head.need is Need.OVER or head.due_seat not in self.keys:
                break
            try:
                branch.take(self._payload(head, rng, is_fair), self.keys[head.due_seat])
            except Refusal:
                break
            branch.countersign(self.keys)
        return branch

    def fork(self, rng):
        """A recent `n`, and a branch that goes its own way from there."""
        n = max(0, self.victim.transcript().head.n - rng.choice([0, 1, 2, 3, 5, 9]))
        return n, self.extend(self.branch(n), rng, rng.randint(1, 9), is_fair=False)

    def say(self, message):
        self.said.append(message)
        with suppress(ParlourError):
            self.victim.receive(message)

    def tell(self, branch, after):
        for step in branch.steps[max(0, after) :]:
            self.say(messages.step(step))

    def post(self, call):
        """Whether the referee took it."""
        self.posted.append(call)
        with suppress(ParlourError):
            return bool(self.referee.send(self.wallet, call))
        return False

    def calls(self, branch):
        return Calls(branch, self.wallet.address, self.slot)

    def advance(self, branch, most_steps, by_checkpoint):
        if self.slot.n <= branch.head.n:
            self.post(self.calls(branch).advance(most_steps, by_checkpoint))

    def claim_a_result(self, branch):
        if self.slot.n <= branch.head.n:
            self.post(self.calls(branch).time_out())
        if branch.steps:
            self.post(self.calls(branch).finish())

    def frame(self, seat, rng):
        """Accuse or resign a seat with whatever signatures there are."""
        branch, key = self.branch(), rng.choice(list(self.keys.values()))
        resignation = Resignation(seat, key.sign(self.terms.resignation_message()))
        signed = [step for step in branch.steps if seat in step.signatures]
        if not signed or rng.random() < 0.3:
            self.say(messages.forfeit(resignation))
            return self.post(self.calls(branch).forfeit(resignation))
        steps = rng.choices(signed, k=2)
        claims = (Claim(step.state.hash, step.signatures[seat]) for step in steps)
        accusation = Accusation(seat, steps[0].state.n, *claims)
        self.say(messages.forfeit(accusation))
        return self.post(self.calls(branch).forfeit(accusation))

    def send_garbage(self, rng):
        """An earlier message and an earlier transaction, each with one part changed."""
        if self.said:
            message = deepcopy(rng.choice(self.said))
            junk = [rng.randrange(9), rng.randbytes(rng.choice([1, 32, 64])).hex(), None, []]
            self.say(message | {rng.choice(sorted(message)): rng.choice(junk)})
        if self.posted:
            function, arguments = rng.choice(self.posted)
            self.post(Call(function, tuple(_bent(argument, rng) for argument in arguments)))

    def _payload(self, head, rng, is_fair):
        game, own = head.game, self.secrets[head.due_seat]
        match head.need:
            case Need.MOVE:
                moves = [move for move in game.moves() if move != "leave" or rng.random() < 0.2]
                return game.parse(rng.choice(moves))
            case Need.CHANCE:
                reveal = own.reveal(head.draws)
                return reveal if is_fair else reveal[:32] + rng.randbytes(32)
            case Need.SEAL:
                opening = own.salt + game.random_secret(rng)
                sealed = seal(self.terms.id, head.due_seat, opening)
                self._openings[sealed] = opening
                return sealed
            case Need.ANSWER:
                secret = self._openings[head.seals[head.due_seat]][32:]
                return game.answer(secret if is_fair else game.random_secret(rng))
            case Need.OPEN:
                return self._openings[head.seals[head.due_seat]]
        return b""


def _bent(argument, rng):
    if not isinstance(argument, bytes) or not argument or rng.random() < 0.5:
        return argument
    index = rng.randrange(len(argument))
    return argument[:index] + bytes([argument[index] ^ 1]) + argument[index + 1 :]
