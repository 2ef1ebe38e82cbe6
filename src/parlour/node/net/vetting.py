"""What a joiner checks before it signs the terms that a host proposes."""

from collections.abc import Mapping

from parlour.errors import ParlourError
from parlour.games.rules import Rules
from parlour.node.ledger import Ledger
from parlour.node.net.invite import Invite
from parlour.table.state import State
from parlour.table.terms import SeatTerms, Terms

MIN_CLOCK = 120
MAX_CLOCK = 6 * 3600
TABLE_LIFE = 7 * 24 * 3600
"""From a shared table's making to its expiry."""


class UnfairTerms(ParlourError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"Refused to sign the host's terms: {cause}")


def vet(terms: Terms, invite: Invite, ledger: Ledger, seat: SeatTerms) -> tuple[Rules, int]:
    """The opening position and our seat's number, if these terms are safe to sign."""
    if (terms.venue.chain_id, terms.venue.referee) != (invite.chain_id, invite.referee):
        raise UnfairTerms("they name another chain or referee than the invite.")
    if not MIN_CLOCK <= terms.clock <= MAX_CLOCK:
        raise UnfairTerms(f"a clock of {terms.clock} s is not from {MIN_CLOCK} to {MAX_CLOCK} s.")
    if not 4 * terms.clock <= terms.expiry - ledger.now() <= 2 * TABLE_LIFE:
        raise UnfairTerms("the table expires too soon or too late.")
    try:
        ledger.referee(terms)
        game = State.initial(terms).game
    except ParlourError as error:
        raise UnfairTerms(str(error)) from None
    if seat not in terms.seats[: game.players]:
        raise UnfairTerms("they do not seat us as a player.")
    if game.options.get("close_on_leave") is False:
        raise UnfairTerms("a player who left would have to go on signing for the others.")
    return game, terms.seats.index(seat)


def vet_chips(game: Rules, names: list[str], carried: Mapping[str, float]) -> None:
    """At a table that carries on from another, everyone must bring exactly what they had."""
    brought = dict(zip(names, game.scores, strict=False))
    if game.name != "blackjack" or not brought.items() <= carried.items():
        raise UnfairTerms("the chips are not those that the last table ended with.")
