"""A page's table in the shapes of the site's API, which the shared screens draw."""

from typing import TYPE_CHECKING, Any, cast

from parlour.node.net.peers import Peers
from parlour.node.snapshot import TableSnapshot
from parlour.web.tables.plan import Place, Plan
from parlour.web.tables.snapshot import snapshots

if TYPE_CHECKING:
    from parlour.web.tables.live_table import LiveTable

YOU, OTHERS = "you", "others"


def shown(plan: Plan, peers: Peers, now: TableSnapshot | None, name: str) -> dict[str, Any]:
    table = cast("LiveTable", _Joined(plan, peers, now, name))
    return vars(snapshots(table, now, [YOU])[YOU]) | {"hints": False}


class _Joined:
    """What `snapshots` asks of a site's `LiveTable`."""

    is_timed = False
    offer = why_no_rematch = None

    def __init__(self, plan: Plan, peers: Peers, now: TableSnapshot | None, name: str) -> None:
        self.plan, self.peers, self.runner = plan, peers, peers.runner
        in_lobby = [seat for seat, seated in enumerate(peers.seated) if seated == name]
        self._ours = now.setup.local if now else in_lobby

    def seats_of(self, login: str) -> list[int]:
        return self._ours

    def has_place(self, login: str) -> bool:
        return True

    def may_abort(self, *_: object) -> bool:
        return False

    def place_at(self, seat: int) -> Place:
        """A joiner is not told which seats are bots, or guests of a site."""
        return Place(login=YOU if seat in self._ours else OTHERS, is_taken=True)

    def present(self) -> set[str]:
        return {OTHERS} if not self.runner or self.runner.connected else set()
