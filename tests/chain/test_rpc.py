"""A node that is down, slow or strict, and transactions that stick."""

import time

import pytest

from parlour.chain.artifacts import shipped
from parlour.chain.asking import Patience
from parlour.chain.errors import ChainError, NoFunds
from parlour.chain.rpc import RpcChain
from parlour.chain.wallets import KeyWallet
from parlour.table.crypto import keccak
from tests.support.proxy import Proxy

HASTY = Patience(request=5, first_pause=0.01, stuck_after=0.1, fee_raises=3)
WALLET = KeyWallet(keccak(b"payer"))
CODE = shipped("EvenOrOdd").creation_code


def chain_at(uri, patience=HASTY):
    return RpcChain(uri, 0, patience)


@pytest.mark.parametrize("fault", [502, 429, 200, "rate limit exceeded"])
def test_every_request_is_tried_again_and_the_transaction_is_sent_once(anvil, fault):
    faults = iter([fault, None] * 1000)
    with Proxy(anvil.uri, lambda *_: next(faults)) as proxy:
        chain = chain_at(proxy.uri)
        chain.top_up(WALLET.address)
        assert chain.send(WALLET, b"", CODE).gas > 100_000
        assert chain.nonce(WALLET.address) == 1


def test_transaction_whose_reply_is_lost_is_not_sent_twice(anvil):
    def lose_the_first_reply(method, params):
        if method == "eth_sendRawTransaction" and not sent:
            sent.append(anvil.rpc(method, *params))
            return 504
        return None

    sent = []
    with Proxy(anvil.uri, lose_the_first_reply) as proxy:
        chain = chain_at(proxy.uri)
        chain.top_up(WALLET.address)
        assert ["0x" + chain.send(WALLET, b"", CODE).transaction.hex()] == sent
        assert chain.nonce(WALLET.address) == 1


@pytest.mark.parametrize(
    "meddle", [lambda *_: 503, lambda *_: time.sleep(0.3)], ids=["down", "slow"]
)
def test_dead_node_is_named_without_the_key_in_its_address(anvil, meddle):
    with (
        Proxy(anvil.uri, meddle) as proxy,
        pytest.raises(ChainError, match=r"HTTP 503|answer in time") as caught,
    ):
        chain_at(f"{proxy.uri}/v3/my-api-key", Patience(request=0.05, first_pause=0.01))
    assert "my-api-key" not in str(caught.value)


def test_stuck_transaction_gets_a_higher_fee(anvil):
    def mine_the_third(method, params):
        if method == "eth_sendRawTransaction":
            offers.append(params[0])
        elif len(offers) == 3:
            anvil.rpc("evm_mine")

    offers = []
    anvil.rpc("evm_setAutomine", False)
    with Proxy(anvil.uri, mine_the_third) as proxy:
        chain = chain_at(proxy.uri)
        chain.top_up(WALLET.address)
        receipt = chain.send(WALLET, b"", CODE)
        assert receipt.transaction == keccak(bytes.fromhex(offers[2][2:]))
        assert chain.nonce(WALLET.address) == 1


def test_transaction_that_stays_stuck_gets_a_sentence(anvil):
    anvil.rpc("evm_setAutomine", False)
    chain = chain_at(anvil.uri)
    chain.top_up(WALLET.address)
    with pytest.raises(ChainError, match="stuck even with a much higher fee"):
        chain.send(WALLET, b"", CODE)


def test_account_without_ether_is_named(anvil):
    with pytest.raises(NoFunds, match=f"(?i){WALLET.address.hex()} needs up to"):
        chain_at(anvil.uri).send(WALLET, b"", CODE)
