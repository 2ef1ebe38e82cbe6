"""The ladder, and through it the library that reads results."""

import pytest

from parlour.chain.artifacts import Artifact
from parlour.chain.contract import Contract
from parlour.chain.errors import Reverted
from parlour.errors import Refusal
from parlour.games import GAMES
from parlour.table.calls import Call, terms_argument
from tests.support.tables import CLOCK, Puppets


@pytest.fixture
def wallets(evm):
    return [evm.funded_wallet(index) for index in (1, 2, 3)]


@pytest.fixture
def table(contracts, wallets):
    return lambda game="pig", **options: Puppets(contracts, wallets, game, **options)


@pytest.fixture
def ladder_for(evm, accounts, project, contracts, wallets):
    def deploy(game, numbers):
        referee, rules = contracts["Referee"].address, contracts[GAMES[game].title].address
        deployed = accounts[0].deploy(project.Ladder, referee, rules, list(numbers))
        abi = [entry.model_dump(mode="json", by_alias=True) for entry in deployed.contract_type.abi]
        ladder = Contract(
            evm, Artifact("Ladder", abi, b"", b""), bytes.fromhex(deployed.address[2:])
        )
        for wallet in wallets[:2]:
            ladder.send(wallet, "join")
        return ladder

    return deploy


@pytest.fixture
def ladder(ladder_for):
    return ladder_for("pig", [2, 100])


def report(ladder, puppets):
    """The first two seats' rungs afterwards, or the name of the error."""
    try:
        ladder.send(puppets.wallets[1], "report", terms_argument(puppets.terms))
    except (Reverted, Refusal) as error:
        return getattr(error, "name", type(error).__name__)
    return [ladder.call("rung", wallet.address) for wallet in puppets.wallets[:2]]


def resigned(puppets, seat):
    consents = b"".join(map(puppets.transcript.consents.get, range(1, len(puppets.wallets))))
    terms = terms_argument(puppets.terms)
    puppets.send(Call("resign", (terms, consents, *puppets.resignation(seat))))
    return puppets


def test_only_a_win_from_below_swaps_places_and_each_counts_once(ladder, table):
    assert report(ladder, resigned(table(salt=1), 1)) == [1, 2]
    upset = resigned(table(salt=2), 0)
    assert report(ladder, upset) == [2, 1]
    assert report(ladder, resigned(table(salt=3), 1)) == [1, 2]
    assert report(ladder, upset) == "AlreadyCounted"


def test_a_game_played_to_its_end_counts(ladder_for, table):
    morra = table("morra").play("show 1", "show 2")
    morra.send(morra.calls().finish())
    assert report(ladder_for("morra", []), morra) == [2, 1]


def test_other_rules_or_options_do_not_count(ladder, table):
    assert report(ladder, resigned(table("darts"), 0)) == "WrongRules"
    assert report(ladder, resigned(table(goal=1), 0)) == "OtherGame"


def test_a_table_without_a_winner_does_not_count(ladder, table, chain):
    puppets = table()
    assert report(ladder, puppets) == "NotRecorded"
    puppets.advance()
    assert report(ladder, puppets) == "NotRecorded"
    chain.mine(deltatime=CLOCK + 1)
    puppets.send(puppets.calls().time_out())
    assert report(ladder, puppets) == "NoSingleWinner"


def test_terms_cannot_be_rewritten_to_name_another_winner(ladder, table):
    puppets = resigned(table(), 1)
    first, second = puppets.terms.seats
    puppets.wallets.reverse()
    puppets.agree(
        seats=(first._replace(account=second.account), second._replace(account=first.account))
    )
    assert report(ladder, puppets) == "NotRecorded"


def test_a_dealer_never_wins(ladder_for, table):
    puppets = table("blackjack").play("leave")
    # Both seats sign an ending in which every bit is set.
    puppets.head.game.winners = (1, 2, 7)
    del vars(puppets.head)["hash"]
    message = puppets.terms.state_message(puppets.head.n, puppets.head.hash)
    puppets.transcript.steps[-1].signatures.update(
        enumerate(secrets.key.sign(message) for secrets in puppets.secrets)
    )
    puppets.send(puppets.calls().finish())
    assert puppets.slot.winners == (1, 2, 7)
    assert report(ladder_for("blackjack", puppets.terms.options), puppets) == "NoSingleWinner"


def test_strangers_and_old_wins_do_not_count(ladder, table, wallets, evm, chain):
    with pytest.raises(Reverted, match="AlreadyJoined"):
        ladder.send(wallets[0], "join")
    old = resigned(table().agree(expiry=evm.now() + 100), 0)
    chain.mine(deltatime=200)
    assert report(ladder, old) == "TooLate"
    wallets[1] = wallets[2]
    assert report(ladder, resigned(table(), 0)) == "NotOnTheLadder"
