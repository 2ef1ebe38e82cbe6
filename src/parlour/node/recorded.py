"""Comparing a transcript with what the referee has recorded."""

from parlour.chain.networks import require_chain
from parlour.errors import ParlourError
from parlour.games.record import Forfeit
from parlour.node.ledger import Ledger
from parlour.table.calls import Slot
from parlour.table.outcome import Outcome, Status
from parlour.table.terms import Terms
from parlour.table.transcript import Transcript


def is_admitted(ledger: Ledger, terms: Terms) -> bool:
    """Whether the referee took the terms, which it does only with every account's consent."""
    return _slot(ledger, terms).status is not Status.UNSEEN


def compare_with_chain(ledger: Ledger, transcript: Transcript, ended: Forfeit | None) -> Outcome:
    """Raises unless the referee recorded this very ending."""
    slot = _slot(ledger, transcript.terms)
    if slot.outcome is None:
        raise ParlourError("The referee has recorded no result for this table.")
    # In a duel, an accusation or a resignation is recorded whatever state the chain had reached.
    is_of_a_state = bool(slot.exits) or slot.status not in (Status.ACCUSED, Status.RESIGNED)
    # Where a dismissal ended the game, the referee keeps the state before it.
    head = transcript.head
    last = transcript.state(head.n - 1) if head.epoch and head.n == head.start else head
    if (slot.outcome.forfeit, slot.exits) != (ended, head.exits) or (
        is_of_a_state and not last.hash.startswith(slot.digest)
    ):
        how = slot.status.name.lower().replace("_", " ")
        raise ParlourError(
            f"The referee recorded another result: {how}, winners {list(slot.winners)}."
        )
    return slot.outcome


def _slot(ledger: Ledger, terms: Terms) -> Slot:
    require_chain(ledger.chain, terms.venue.chain_id, "The record's table")
    return ledger.referee(terms).slot(terms.id)
