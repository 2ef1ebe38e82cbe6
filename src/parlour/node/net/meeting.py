"""Meeting the other nodes, in the same way for the console and the site."""

from collections.abc import Callable

from parlour.games.rules import Rules
from parlour.node.ledger import Ledger
from parlour.node.net.booking import Booking
from parlour.node.net.invite import Invite
from parlour.node.net.joiner import Joiner
from parlour.node.net.link import Link
from parlour.node.net.lobby import Lobby
from parlour.node.net.peers import Peers
from parlour.node.net.room import Room
from parlour.node.node import Node
from parlour.node.runner import TableRunner


def meet(
    node: Node, ledger: Ledger, booking: Booking, agrees: Callable[[Rules], bool] = lambda _: True
) -> Peers:
    """A host must then serve the room. For `agrees`, see `Joiner`."""
    if booking.game:
        return Lobby(node, ledger, booking)
    return Joiner(node, ledger, booking, agrees).start()


def meet_again(runner: TableRunner) -> Peers:
    """For a table that was reopened."""
    setup = runner.setup
    invite = Invite.parse(setup.invite or "")
    return Room(invite, runner) if setup.is_host else Link.for_table(invite, runner).start()
