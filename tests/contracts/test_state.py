"""What a client checks for itself before any transaction, and what it must never change."""

from dataclasses import replace

from parlour.table.crypto import Key, keccak
from parlour.table.draws import SeatSecrets
from parlour.table.state import State
from parlour.testing.twins import refusal_of


def test_terms_that_the_referee_would_refuse_have_no_opening(table):
    terms = table(players=3).terms
    first, second, third = terms.seats
    too_few = replace(terms, seats=(first, second))
    copied = replace(terms, seats=(first, second, third._replace(key=first.key)))
    assert refusal_of(State.initial, too_few) == ("WrongSeatCount", (2,))
    assert refusal_of(State.initial, copied)[0] == "KeyUsedTwice"


def test_nothing_opens_before_it_is_sealed(table):
    assert refusal_of(table("morra").head.unseal, 0, bytes(33)) == ("WrongSecret", (0,))


def test_stored_seed_always_gives_the_same_secrets():
    """Otherwise an unfinished game could not be resumed after an upgrade."""
    secrets = SeatSecrets(b"seed")
    assert secrets.key.address == Key(keccak(b"seedkey")).address
    assert secrets.salt == keccak(b"seedsalt")
    assert secrets.reveal(258)[:32] == keccak(b"seeddraw\0\0\1\2")
