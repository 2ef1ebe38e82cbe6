from contextlib import contextmanager

import pytest

from parlour.chain.errors import Reverted
from parlour.errors import Refusal
from parlour.testing.twins import refusal_of
from tests.support.tables import CLOCK, Puppets


@pytest.fixture
def wallets(evm):
    return [evm.funded_wallet(index) for index in range(1, 9)]


@pytest.fixture
def table(contracts, wallets):
    return lambda game="pig", **options: Puppets(contracts, wallets, game, **options)


@pytest.fixture
def wait(chain):
    return lambda seconds=CLOCK + 1: chain.mine(deltatime=seconds)


@pytest.fixture
def refused():
    """The transaction must revert with this error, and leave the table's slot as it was."""

    @contextmanager
    def check(puppets, error):
        before = puppets.slot
        with pytest.raises((Refusal, Reverted)) as caught:
            yield
        assert getattr(caught.value, "name", type(caught.value).__name__) == error
        assert puppets.slot == before

    return check


@pytest.fixture
def step_refused():
    """Both twins must refuse this next step with this error, and with the same details."""

    def check(puppets, error, payload):
        before, in_python = puppets.slot, refusal_of(puppets.head.after, payload)
        assert refusal_of(puppets.proceed_with, payload) == in_python
        assert (in_python[0], puppets.slot) == (error, before)

    return check
