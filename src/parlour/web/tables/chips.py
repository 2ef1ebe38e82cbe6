"""Taking players' own chips to a table, and bringing back what they leave with."""

from parlour.node.snapshot import TableSnapshot
from parlour.store.purses import Purses
from parlour.web.errors import ApiError, Code
from parlour.web.tables.plan import Plan


def with_chips(plan: Plan, purses: Purses) -> Plan:
    """The plan in which each login that is seated starts with its own chips."""
    if not plan.own_chips:
        return plan
    chips = plan.options["chips"]
    chips = list(chips) if isinstance(chips, list) else [chips] * len(plan.places)
    for seat, login in plan.owners.items():
        if own := purses.take_to(plan.id, login):
            chips[seat] = own
        # One player must not keep the others from playing on; that seat's chips just stay here.
        elif plan.chips is None:
            raise ApiError(Code.NOT_NOW, "Your chips are at another table; leave that one first.")
    return plan.model_copy(update={"options": plan.options | {"chips": chips}})


def cash_out(plan: Plan, purses: Purses, now: TableSnapshot, staked: dict[int, str]) -> None:
    """For each seat of `staked` whose chips can no longer change, which then leaves `staked`."""
    seated = () if now.outcome else now.game.seated
    for seat in [seat for seat in staked if seat not in seated]:
        game = now.game.copy()
        if now.outcome and now.outcome.forfeiter == seat:
            game.disqualify(seat)  # quitting a bad hand must not save its stake
        purses.bring_back(plan.id, staked[seat], game.scores[seat])
        del staked[seat]
