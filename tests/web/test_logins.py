import re

import pytest
from eth_account import Account
from eth_account.messages import encode_defunct

from tests.web.harness import BOT, HERE, Guest


def signed(challenge, account):
    signature = account.sign_message(encode_defunct(text=challenge["message"])).signature
    return {"nonce": challenge["nonce"], "signature": signature.to_0x_hex()}


def test_a_key_logs_in_from_any_device_and_a_wrong_one_nowhere(site):
    guest = site.guest()
    assert Guest(site, guest.login).get("/me") == {"name": guest.name, "address": None}
    assert Guest(site, {"name": "", "key": "guess"}).refusal("GET", "/me") == "login_needed"
    assert Guest(site).refusal("POST", "/tables", game="pig", seats=[HERE]) == "login_needed"


def test_nobody_logs_in_under_a_name_that_looks_like_anothers(site):
    site.guest("Grace")
    for name in ("GRACE", "Grace\ufe0f", "Gr\u0430ce"):
        assert Guest(site).refusal("POST", "/logins", name=name) == "name_taken"
    for name in ("\u06af\u0644\u200c\u0646\u0627\u0631", "\U0001f3f4\u200d\u2620\ufe0f" * 16):
        assert site.guest(name).open("pig", HERE, BOT)["seats"][0]["name"] == name


def test_a_replaced_key_stops_working(site):
    guest = site.guest()
    guest.get("/me")
    assert Guest(site, guest.post("/me/key")).get("/me")["name"] == guest.name
    assert guest.refusal("GET", "/me") == "login_needed"


def test_a_wallet_signs_in_on_its_own_chain(site):
    challenge = Guest(site).post("/logins/challenges", address="0x" + "ab" * 20, chain_id=10)
    assert "\nChain ID: 10\n" in challenge["message"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("dealer", "name_taken"),
        ("Best bot 2", "name_taken"),
        ("Dea1er", "name_taken"),
        ("0xAb12", "name_taken"),
        (" ", "bad_request"),
        ("x" * 17, "bad_request"),
        ("\x1b[2J", "bad_request"),
    ],
)
def test_a_misleading_or_unprintable_name_is_refused(site, name, code):
    assert Guest(site).refusal("POST", "/logins", name=name) == code


def test_a_wallet_signs_an_eip_4361_message_and_gets_the_same_login_each_time(site):
    visitor, account, names = Guest(site), Account.create(), []
    for wish in (account.address[2:12], "Ignored"):
        challenge = visitor.post("/logins/challenges", address=account.address.lower())
        assert re.fullmatch(
            f"{site.url} wants you to sign in with your Ethereum account:\n{account.address}\n\n"
            f"[ -~]+\n\nURI: {site.url}\nVersion: 1\nChain ID: 1337\nNonce: [a-z0-9]{{8,}}\n"
            r"Issued At: [\d-]+T[\d:]+Z\nExpiration Time: [\d-]+T[\d:]+Z",
            challenge["message"],
        )
        login = visitor.post("/logins/wallet", name=wish, **signed(challenge, account))
        names.append(Guest(site, login).get("/me")["name"])
        assert visitor.refusal("POST", "/logins/wallet", **signed(challenge, account)) == (
            "bad_signature"
        )
    assert names == [account.address[2:12]] * 2


def test_a_signature_by_another_wallet_or_by_none_is_refused(site):
    visitor, address = Guest(site), Account.create().address
    for junk in ({}, {"signature": "0x" + "00" * 65}, {"signature": "0x" + "ff" * 65}):
        answer = signed(visitor.post("/logins/challenges", address=address), Account.create())
        assert visitor.refusal("POST", "/logins/wallet", **answer | junk) == "bad_signature"
