"""Many finished games in one transaction."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from parlour.table.calls import finish_many
from parlour.table.outcome import Outcome, Status


def won(table, salt, **options):
    return table(goal=1, salt=salt, **options).roll_until_hold_is_legal().play("hold")


def test_batch_records_what_single_calls_would_and_skips_the_rest(table):
    good = [won(table, 0), table("morra").play("show 1", "show 2"), won(table, 1, players=3)]
    unfinished, unsigned, marked = table(salt=2).play(), won(table, 3), won(table, 4, players=3)
    good[2].advance()
    unsigned.transcript.steps[-1].signatures.pop(1)
    marked.mark(marked.head.game.winners[0])
    order = [unfinished, good[0], good[0], unsigned, good[1], marked, good[2]]
    referee = marked.referee
    receipt = marked.send(finish_many(each.calls().finish() for each in order))
    assert referee.skipped(receipt) == [0, 2, 3, 5]
    recorded = list(referee.results(receipt.block, receipt.block))
    for puppets, event in zip(good, recorded, strict=True):
        head = puppets.head
        assert puppets.slot.outcome == event.outcome == Outcome(Status.FINISHED, head.game.winners)
        assert (puppets.slot.digest, event.game) == (head.hash[:20], head.game.encode())
    assert [each.slot.outcome for each in (unfinished, unsigned, marked)] == [None] * 3


def test_bytes_that_are_no_entry_are_skipped(table, wallets):
    puppets = won(table, 0)
    contract = puppets.referee.contract
    (arguments,) = finish_many([puppets.calls().finish()]).arguments[0]
    entries = [b"", b"\xff" * 200, contract.encode("finishBriefly", arguments)]
    assert puppets.referee.skipped(contract.send(wallets[0], "finishMany", entries)) == [0, 1]
    assert puppets.slot.status is Status.FINISHED


def test_lack_of_gas_is_no_reason_to_skip(table, chain):
    """Or a node's estimate could be the price of recording nothing."""
    puppets = won(table, 0)
    last = puppets.transcript.steps.pop()
    # So dear to log that the sixty-fourth of the gas which a call keeps back would pay for a skip.
    long_game = SimpleNamespace(encode=lambda: last.state.game.encode() + bytes(30_000))
    puppets.transcript.steps.append(
        replace(last, state=replace(last.state, game=long_game), signatures={})
    )
    puppets.transcript.countersign({seat: each.key for seat, each in enumerate(puppets.secrets)})
    contract, web3 = puppets.referee.contract, chain.provider.web3
    (arguments,) = finish_many([puppets.calls().finish()]).arguments[0]
    call = {
        "from": web3.to_checksum_address(puppets.wallets[0].address),
        "to": web3.to_checksum_address(contract.address),
        "data": contract._calldata("finishMany", ([contract.encode("finishBriefly", arguments)],)),
    }
    web3.eth.call(call | {"gas": 900_000})
    with pytest.raises(Exception, match="revert"):
        web3.eth.call(call | {"gas": 420_000})
