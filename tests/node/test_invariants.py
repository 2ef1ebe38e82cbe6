"""The protocol's promise, for any order of events: the real client on the real contracts."""

import random
from contextlib import closing

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from parlour.bots import make_bot
from parlour.chain.artifacts import from_project
from parlour.chain.asking import Patience
from parlour.chain.deployments import deploy_embedded
from parlour.chain.referee import Referee
from parlour.chain.rpc import RpcChain
from parlour.chain.wallets import KeyWallet
from parlour.games import GAMES
from parlour.games.record import Replay
from parlour.games.rules import Need
from parlour.node.journal import Journal
from parlour.node.ledger import Ledger
from parlour.node.node import Node
from parlour.node.recorded import compare_with_chain, is_admitted
from parlour.node.runner import TableRunner
from parlour.node.setup import Mode, Setup
from parlour.table import messages
from parlour.table.crypto import keccak
from parlour.table.draws import SeatSecrets
from parlour.table.outcome import Status
from parlour.table.signed_record import verify
from parlour.table.terms import SeatTerms, Terms, Venue
from tests.support.conspiracy import Conspiracy
from tools.anvil import Anvil

START, CLOCK = 4_000_000_000, 3000
HALF_A_CLOCK = CLOCK // 2 - 100
WALLETS = [KeyWallet(keccak(bytes([seat]))) for seat in range(4)]
OPENINGS = [
    *(rules.start() for rules in GAMES.values()),
    GAMES["pig"].start({"goal": 5}),
    GAMES["pig"].start({"goal": 12, "players": 3}),
    GAMES["darts"].start({"goal": 60}),
    GAMES["blackjack"].start({"players": 2, "close_on_leave": True}),
]
rngs = st.integers(0, 2**32).map(random.Random)


class OneHonestSeat(RuleBasedStateMachine):
    def __init__(self, anvil, ledger, addresses, node):
        super().__init__()
        self.anvil, self.ledger, self.addresses, self.node = anvil, ledger, addresses, node
        self.referee = Referee(ledger.at("Referee", addresses["Referee"]))
        self.before = anvil.rpc("evm_snapshot")
        self.table = None

    @initialize(rng=rngs)
    def sit_down(self, rng):
        self.rng, game = rng, rng.choice(OPENINGS)
        self.honest = honest = rng.randrange(game.players)
        secrets = {seat: SeatSecrets(rng.randbytes(32)) for seat in range(game.seats)}
        seats = tuple(
            SeatTerms(WALLETS[seat].address, each.key.address, each.commitment(0))
            for seat, each in secrets.items()
        )
        venue = Venue(31337, self.addresses["Referee"], self.addresses[game.title])
        expiry = START + rng.choice([4, 1000]) * CLOCK
        terms = Terms(type(game), venue, game.numbers, CLOCK, expiry, bytes(32), seats)
        names, bots = list("ABCD"[: game.seats]), [None] * game.seats
        setup = Setup(terms, Mode.SIGNED, names, [honest], bots, "anvil", invite="as a joiner")
        self.ledger.wallet, seeds = WALLETS[honest], {honest: secrets.pop(honest).seed}
        self.table = TableRunner(self.node, Journal(self.node.store, setup, seeds))
        self.table.consent(lambda seat: WALLETS[seat].consent(terms))
        self.bot = make_bot(type(game), "random", rng)
        self.others = Conspiracy(self.table, secrets, self.referee, WALLETS[min(secrets)])
        self.others.consents = {seat: WALLETS[seat].consent(terms) for seat in secrets}
        self.got_consents = rng.random() < 0.9
        if self.got_consents:
            for consent in self.others.consents.items():
                self.others.say(messages.consent(*consent))
            self.play_fairly(rng)

    @rule(rng=rngs)
    def play_fairly(self, rng):
        for _ in range(rng.choice([1, 2, 5, 11, 12, 41])):
            n = self.table.transcript().head.n
            self.others.tell(self.others.extend(self.others.branch(), rng, 1), n - 1)
            if rng.random() < 0.9:
                self.decide()

    @rule(rng=rngs)
    def play_on_chain(self, rng):
        branch = self.others.extend(self.others.branch(), rng, 9, is_fair=rng.random() < 0.7)
        self.others.advance(branch, 99, by_checkpoint=True)
        self.attend(is_patient=True)

    @rule(rng=rngs)
    def post_an_old_state(self, rng):
        branch = self.others.branch(rng.randint(0, self.table.transcript().head.n))
        self.others.advance(branch, rng.randrange(4), by_checkpoint=rng.random() < 0.7)

    @rule(rng=rngs, is_posted=st.booleans())
    def fork(self, rng, is_posted):
        n, branch = self.others.fork(rng)
        if is_posted:
            self.others.advance(branch, 99, by_checkpoint=True)
            self.others.claim_a_result(branch)
        else:
            self.others.tell(branch, n)

    @rule(rng=rngs)
    def replay(self, rng):
        for message in rng.sample(self.others.said, min(3, len(self.others.said))):
            self.others.say(message)
        if self.others.posted:
            self.others.post(rng.choice(self.others.posted))

    @rule(rng=rngs)
    def send_garbage(self, rng):
        self.others.send_garbage(rng)

    @rule(rng=rngs)
    def frame_a_seat(self, rng):
        self.others.frame(rng.choice([self.honest] * 3 + list(self.others.keys)), rng)

    @rule(is_patient=st.booleans())
    def stall(self, is_patient):
        """The honest seat attends as late as the promise allows, and after the others' claims."""
        self.anvil.skip(HALF_A_CLOCK)
        for call in self.others.posted[-3:]:
            if call.function == "timeOut":
                self.others.post(call)
        self.others.claim_a_result(self.others.branch())
        self.attend(is_patient)

    @rule()
    def restart_the_honest_node(self):
        if not self.table.snapshot().outcome:
            self.table.close()
            self.table = self.others.victim = self.node.reopen(self.table.id, self.table.setup)

    @invariant()
    def honest_seat_loses_only_by_the_game(self):
        slot, head = self.others.slot, self.table.transcript().head
        assert not any(seat == self.honest for _, seat in self.table.transcript().forfeits)
        if slot.outcome and slot.outcome.forfeit:
            assert slot.forfeiter != self.honest
        if slot.status is Status.FINISHED:
            assert head.need is Need.OVER
            assert head.hash.startswith(slot.digest)
            assert slot.winners == head.game.winners

    def teardown(self):
        try:
            if self.table:
                finish = self.finish_while_away if self.rng.random() < 0.3 else self.finish_alone
                finish()
                self.check_the_record()
        finally:
            self.anvil.rpc("evm_revert", self.before)
            if self.table:
                self.table.close()

    def finish_alone(self):
        self.see_it_out()
        self.honest_seat_loses_only_by_the_game()

    def finish_while_away(self):
        """A seat that misses a whole clock may be cheated, but its record must still be true."""
        _, branch = self.others.fork(self.rng)
        self.others.advance(branch, 99, by_checkpoint=True)
        self.anvil.skip(CLOCK + 1)
        self.others.claim_a_result(branch)
        self.see_it_out()

    def see_it_out(self):
        for _ in range(5):
            self.attend(is_patient=False)
            self.anvil.skip(HALF_A_CLOCK)
        assert self.table.snapshot().outcome, "The table could not be finished."

    def check_the_record(self):
        """As `verify --network` does, and as the journal gives the record later."""
        if self.table.snapshot().outcome.status is Status.VOID:
            return
        data = self.table.record()
        record, transcript = verify(data, lambda terms: is_admitted(self.ledger, terms))
        assert (
            compare_with_chain(self.ledger, transcript, record.ended)
            == self.table.snapshot().outcome
        )
        # Only a withheld consent makes a record need the chain, and no game is played without it.
        assert transcript.has_all_consents or not (self.got_consents or record.moves)
        assert Replay(record).run()["winners"] == list(self.table.snapshot().winners)
        assert self.node.stored(self.table.id).record() == data

    def decide(self):
        now = self.table.snapshot()
        if now.deciding is not None:
            self.table.play(now.deciding, self.bot(now.view(now.deciding)))
        return now.deciding is not None

    def attend(self, is_patient):
        self.node.patience = float("inf") if is_patient else -1
        assert self.table.look(), self.table.events()[-1]
        while self.decide():
            assert self.table.look(), self.table.events()[-1]


def test_honest_seat_never_loses_except_by_the_game_and_every_table_ends(home):
    node = Node(home, from_project)
    with Anvil("--timestamp", START) as anvil, closing(node.store):
        chain = RpcChain(anvil.uri, 0, Patience(first_pause=0.001))
        addresses = deploy_embedded(chain, from_project)
        for wallet in WALLETS:
            chain.top_up(wallet.address)
        ledger = node.ledgers["anvil", None] = Ledger(home, anvil.uri, None, from_project, chain)
        run_state_machine_as_test(
            lambda: OneHonestSeat(anvil, ledger, addresses, node),
            settings=settings(max_examples=settings().max_examples * 2, stateful_step_count=15),
        )
