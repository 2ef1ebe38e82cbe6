import pytest

from tests.chain.parts import SEPOLIA, WALLET
from tools.anvil import Anvil


@pytest.fixture
def sepolia():
    """Sepolia's chain id and a funded account. It mines at once, until a test says otherwise."""
    with Anvil("--chain-id", SEPOLIA) as anvil:
        anvil.rpc("anvil_setBalance", "0x" + WALLET.address.hex(), hex(10**18))
        yield anvil
