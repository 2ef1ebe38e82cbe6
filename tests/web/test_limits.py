"""The checks that every request passes, and the refusal past each stated limit."""

import re
import secrets
import time
from dataclasses import fields
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from parlour.web.settings import Limits
from tests.web.harness import BOT, HERE, OPEN, Guest, Site, code_of, ended
from tools.anvil import Anvil

SMALL = {
    "requests": 400,
    "logins": 8,
    "heavy": 24,
    "chat": 4,
    "sockets_per_address": 2,
    "spectators": 1,
    "tables": 3,
    "tables_per_login": 2,
    "steps": 5,
    "chat_lines": 2,
}
BUDGET = 0.01


@pytest.fixture(scope="module")
def node():
    with Anvil() as running:
        yield running


@pytest.fixture(scope="module")
def strict(node, tmp_path_factory):
    flags = [f"--limit={name}={number}" for name, number in SMALL.items()]
    with Site(tmp_path_factory.mktemp("strict"), f"--network={node.uri}", *flags) as site:
        yield site


def elsewhere():
    """The header by which a proxy on this machine names a visitor's address."""
    return {"X-Forwarded-For": f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"}


def first_refusal(ask):
    return next(reply for reply in (ask() for _ in range(5000)) if reply.is_error).json()


def resign(guest, table):
    guest.post(f"/tables/{table}/resignation", seat=0)
    while not ended(Guest(guest.site, headers=elsewhere()).look(table)):
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ({"Host": "games.example"}, "wrong_host"),
        ({"Origin": "http://games.example"}, "wrong_origin"),
        ({"Origin": "http://localhost:1"}, "wrong_origin"),
        ({"Origin": "null"}, "wrong_origin"),
    ],
)
def test_another_sites_name_is_refused(site, header, code):
    assert Guest(site, headers=header).refusal("GET", "/site") == code


def test_a_socket_from_another_site_is_refused(site):
    table, first, _ = site.pair("pig")
    with pytest.raises(InvalidStatus, match="403"):
        first.follow(table, origin="http://games.example")
    with first.follow(table, origin=site.url) as socket:
        assert socket.until("table")["id"] == table


def test_every_answer_carries_the_content_security_policy(site):
    for path in ("/", "/table/1", "/static/site.js", "/api/site", "/api/nothing"):
        policy = site.http.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert not re.search(r"unsafe|http|\*", policy)


def test_an_oversized_body_or_message_is_refused(site):
    unannounced = iter([b" " * 3000] * 2)
    assert site.http.post("/api/logins", content=unannounced).json()["code"] == "too_large"
    table, first, _ = site.pair("pig")
    with first.follow(table) as socket:
        socket.raw.send(" " * 5000)
        assert socket.until("refused")["code"] == "too_large"


def test_the_embedded_chain_joins_no_other_node(site):
    guest = site.guest()
    invite = guest.open("pig", HERE, OPEN)["invite"]
    assert guest.refusal("POST", "/joins", invite=invite) == "not_allowed"


def test_each_rate_is_held_for_one_address_and_spares_the_next(strict):
    for what, method, path, body in [
        ("requests", "GET", "/tables", {}),
        ("logins", "POST", "/logins/challenges", {"address": "0x" + "12" * 20}),
        ("new tables", "POST", "/darts/simulations", {"options": {"goal": 1}}),
    ]:
        hasty, other = Guest(strict, headers=elsewhere()), Guest(strict, headers=elsewhere())
        refusal = first_refusal(lambda: hasty.ask(method, path, **body))  # noqa: B023
        assert refusal["code"] == "too_fast"
        assert f"Too many {what}" in refusal["message"]
        assert other.ask(method, path, **body).is_success


def test_open_tables_are_limited_for_a_login_and_for_the_site(strict):
    first, second = (strict.guest(headers=elsewhere()) for _ in range(2))
    usual = {"game": "pig", "seats": [HERE, OPEN]}
    tables = [(first, first.post("/tables", **usual)) for _ in range(2)]
    assert "2 tables open" in first.ask("POST", "/tables", **usual).json()["message"]
    tables.append((second, second.post("/tables", **usual)))
    assert "3 open tables" in second.ask("POST", "/tables", **usual).json()["message"]
    for guest, table in tables:
        guest.ask("DELETE", f"/tables/{table['id']}")
    resign(second, second.open("pig", HERE, BOT)["id"])


def test_a_tables_steps_chat_spectators_and_sockets_are_limited(strict):
    player, second, third = (strict.guest(headers=elsewhere()) for _ in range(3))
    table = player.open("darts", HERE, HERE | {"name": "Partner"})["id"]
    player.move(table, "throw")
    moves, chat = f"/tables/{table}/moves", f"/tables/{table}/chat"
    assert player.refusal("POST", moves, seat=1, move="throw", step=5) == "too_many"
    assert first_refusal(lambda: player.ask("POST", chat, text="Hi"))["code"] == "too_fast"
    second.post(chat, text="Hi")
    assert third.refusal("POST", chat, text="Hi") == "too_many"
    with second.follow(table) as watching:
        watching.until("table")
        with third.follow(table) as crowding:
            assert crowding.until("refused")["code"] == "too_many"
    with player.follow(table), player.follow(table), pytest.raises(InvalidStatus, match="429"):
        player.follow(table)
    resign(player, table)


def test_bots_that_a_quitter_leaves_behind_stop_at_the_limit_of_steps(strict):
    guest = strict.guest(headers=elsewhere())
    table = guest.open("pig", HERE, BOT, BOT, options={"goal": 10_000})["id"]
    resign(guest, table)
    assert guest.look(table)["ending"]["winners"] in ([1], [2])


def test_guests_cannot_spend_past_the_budget_and_a_stale_table_is_closed(node, home):
    flags = (f"--budget={BUDGET}", "--limit=waiting_seconds=1", "--limit=heavy=9999")
    with Site(home, f"--network={node.uri}", *flags) as site:
        guest, call = site.guest(), {"choice": "ODD", "number": 1}
        waiting = guest.open("pig", HERE, OPEN)
        before = int(node.rpc("eth_blockNumber"), 16)

        def play():
            node.rpc("anvil_setNextBlockBaseFeePerGas", hex(10**10))
            node.rpc("evm_mine")
            return guest.ask("POST", "/even-or-odd", key=secrets.token_hex(4), **call)

        assert first_refusal(play)["code"] == "over_budget"
        assert guest.refusal("POST", "/tables", game="pig", seats=[HERE, BOT]) == "over_budget"
        blocks = range(before + 1, int(node.rpc("eth_blockNumber"), 16) + 1)
        receipts = [each for n in blocks for each in node.rpc("eth_getBlockReceipts", hex(n))]
        wei = sum(int(r["gasUsed"], 16) * int(r["effectiveGasPrice"], 16) for r in receipts)
        assert 0 < wei <= BUDGET * 10**18

        while guest.ask("GET", f"/invites/{code_of(waiting)}").is_success:
            assert len(guest.received) < 5000


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--limit=chairs=3", "no limit 'chairs'"),
        ("--limit=tables=0", "like tables=50"),
        ("--public-url=https://games.example/parlour", "with no path"),
    ],
)
def test_a_bad_setting_gets_one_sentence(parlour, flag, cause):
    assert cause in parlour(f"serve --no-open {flag}").complaint


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs/online.md").read_text()
    for limit in fields(Limits):
        assert f"| `{limit.name}` | {limit.default:,} |" in manual
