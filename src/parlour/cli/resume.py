"""`parlour resume`."""

from dataclasses import replace
from pathlib import Path

import click

from parlour.cli import common
from parlour.console.sitting import Sitting
from parlour.errors import ParlourError, listed, quoted
from parlour.files import home
from parlour.node.feed import Notice
from parlour.node.node import Node
from parlour.node.setup import Setup
from parlour.node.table import Table
from parlour.store.secrets import SeatInUse

_WATCHER_SECONDS = 3
"""`parlour watch` holds a seat for a moment at a time."""


@click.command(cls=common.PlainErrors)
@click.argument("game_id", metavar="[ID]", default="")
@click.option("--list", "as_list", is_flag=True, help="Only list the unfinished games.")
@common.network(None, "[default: the one the game began on]")
@common.patience
@common.record
@common.as_json
def resume(
    game_id: str,
    as_list: bool,
    network: str | None,
    patience: float,
    record: Path | None,
    as_json: bool,
) -> None:
    """Carry on with an unfinished game: the latest, or the one whose id starts with ID."""
    node = Node(home(), patience=patience)
    unfinished = {
        id_: setup for id_, setup in unfinished_here(node).items() if id_.startswith(game_id)
    }
    if as_list:
        for id_, setup in unfinished.items():
            click.echo(f"{id_[:8]}  {describe(setup)}")
        return
    if not unfinished:
        raise ParlourError(f"There is no unfinished game{f' {quoted(game_id)}' * bool(game_id)}.")
    table = _reopen(node, unfinished, network)
    saved_path = table.setup.notes.get("record")
    sitting = Sitting(node, record or (Path(saved_path) if saved_path else None), as_json)
    sitting.terminal.print(f"Resuming {describe(table.setup)}.")
    if table.setup.invite:
        _resume_shared(sitting, table)
    else:
        sitting.play(table)
        sitting.finish()


def unfinished_here(node: Node) -> dict[str, Setup]:
    """Those of the console. `parlour serve` takes up its own tables."""
    return {id_: setup for id_, setup in node.unfinished().items() if not setup.notes.get("web")}


def describe(setup: Setup) -> str:
    players = setup.terms.game(setup.terms.options).players
    return f"{setup.terms.game.title} with {listed(setup.names[:players], 'and')} ({setup.mode})"


def _reopen(node: Node, unfinished: dict[str, Setup], network: str | None) -> Table:
    """The latest that no other process is playing."""
    for sitting, setup in unfinished.items():
        try:
            moved = replace(setup, network=network) if network and setup.network else setup
            return node.reopen(sitting, moved, _WATCHER_SECONDS)
        except SeatInUse:
            # Only the other side of the same table will do instead: never some older game.
            if [other.terms.id for other in unfinished.values()].count(setup.terms.id) < 2:
                raise
    raise SeatInUse("Another Parlour process is playing that seat.")


def _resume_shared(sitting: Sitting, table: Table) -> None:
    from parlour.console.shared_tables import SharedTables
    from parlour.node.net.invite import Invite
    from parlour.node.net.link import Link
    from parlour.node.net.relay import Relay
    from parlour.node.net.room import Room

    setup = table.setup
    ledger = sitting.node.ledger(setup.network, setup.account)
    if setup.listen is None:
        link = Link.for_table(table)
        link.start()
        return SharedTables(sitting, ledger, None).run(link)
    interface, _, port = setup.listen.rpartition(":")
    try:
        relay = Relay(interface, int(port))
    except ParlourError as error:
        table.tell(Notice(f"{error} The game can still be finished on the chain."))
        relay = Relay("127.0.0.1", 0)
    room = Room(Invite.parse(setup.invite or ""), table)
    relay.add(room)
    return SharedTables(sitting, ledger, relay).run(room)
