"""The node that Ape's config names is the one that is used."""

import pytest

from parlour.chain.networks import connect, usual_network
from parlour.errors import ParlourError
from tests.chain.parts import SEPOLIA
from tests.support.proxy import Proxy
from tools.anvil import Anvil


@pytest.fixture
def public(sepolia, monkeypatch):
    """Stands in for Ape's list of public nodes, and notes what it is asked."""
    asked = []
    monkeypatch.delenv("WEB3_PROVIDER_URI", raising=False)
    with Proxy(sepolia.uri, lambda method, _: asked.append(method)) as node:
        node.asked = asked
        monkeypatch.setattr("ape_ethereum.provider.get_random_rpc", lambda *_: node.uri)
        yield node


@pytest.fixture
def reach(project, public):
    def run(settings, ecosystem="ethereum", chain_id=SEPOLIA, **node):
        with project.temp_config(node={ecosystem: {"sepolia": settings}, **node}):
            return connect(usual_network(chain_id))

    return run


def test_websocket_and_ipc_addresses_are_used(reach, public, tmp_path_factory):
    ipc = tmp_path_factory.mktemp("node") / "node.ipc"
    with Anvil("--chain-id", SEPOLIA, "--ipc", ipc) as own:
        own.rpc("anvil_mine", 7)
        ws = own.uri.replace("http", "ws")
        for settings in [{"uri": ws}, {"ws_uri": ws}, {"uri": str(ipc)}, {"ipc_path": str(ipc)}]:
            assert reach(settings).latest().number == 7
        assert connect(ws).latest().number == connect(str(ipc)).latest().number == 7
    assert not public.asked


def test_configured_headers_are_sent(reach, sepolia):
    with Proxy(sepolia.uri, lambda *_: None) as node:
        reach({"uri": node.uri}, request_headers={"X-Api-Key": "sesame"})
    assert node.headers["X-Api-Key"] == "sesame"


def test_address_of_no_known_kind_is_refused(reach, public):
    with pytest.raises(ParlourError, match="is not http") as caught:
        reach({"uri": "rpc.example/my-api-key"})
    assert "my-api-key" not in str(caught.value)
    assert not public.asked


def test_public_node_is_named(reach, public, capsys):
    assert reach({}).chain_id == SEPOLIA
    assert f"uses the public {public.uri.removeprefix('http://')}." in capsys.readouterr().err
