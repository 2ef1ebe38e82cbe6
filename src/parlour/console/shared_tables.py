"""Sitting with other nodes: the lobby, then one table after another."""

import json
import time
from collections.abc import Callable
from typing import Any

from rich.text import Text

from parlour.console.sitting import Sitting
from parlour.console.terminal import Quit
from parlour.errors import listed
from parlour.node.feed import Notice
from parlour.node.ledger import DISPUTE_GAS, Ledger
from parlour.node.net.gathering import Gathering
from parlour.node.net.invite import Invite
from parlour.node.net.joiner import Joiner
from parlour.node.net.lobby import Lobby
from parlour.node.net.relay import Relay
from parlour.node.net.sequel import Sequel, playing_on, rematch
from parlour.node.setup import Player
from parlour.node.table import Table


class SharedTables:
    """The host has a `relay`; a joiner has none."""

    def __init__(self, sitting: Sitting, ledger: Ledger, relay: Relay | None) -> None:
        self._sitting, self._ledger, self._relay = sitting, ledger, relay
        self._terminal = sitting.terminal

    def run(self, gathering: Gathering) -> None:
        """Play the gathering's table and those that follow it."""
        try:
            if shortfall := self._ledger.shortfall(
                DISPUTE_GAS, "defend you if another player stalls or cheats"
            ):
                self._terminal.print(f"Warning: {shortfall}", style="bold yellow")
            table = self._wait_for_table(gathering)
            while table:
                if shortfall and self._terminal.is_live:
                    table.tell(Notice(str(shortfall)))
                self._sitting.play(table, gathering)
                sequel = self._sequel(table)
                if sequel is None:
                    break
                gathering = self._gather(gathering, sequel)
                if self._relay and sequel.carries_chips:
                    gathering = self._without_absentees(gathering, sequel)
                table = self._wait_for_table(gathering)
        finally:
            (self._relay or gathering).close()
        self._sitting.finish()

    def _sequel(self, table: Table) -> Sequel | None:
        setup = table.setup
        if sequel := playing_on(table):
            if not setup.is_host and setup.local[0] not in sequel.seats:
                return None
            self._terminal.print("Those who stayed play on with their chips at a new table.")
            return sequel
        players = table.transcript.head.game.players
        has_person = any(not setup.bots[seat] for seat in setup.local if seat < players)
        return rematch(table) if has_person and self._sitting.wants_another("Rematch?") else None

    def _gather(self, before: Gathering, sequel: Sequel) -> Gathering:
        setup, node = sequel.before.setup, self._sitting.node
        invite = Invite.parse(setup.invite or "").following(setup.terms.id)
        details: dict[str, Any] = {"rounds": sequel.rounds, "notes": setup.notes}
        if self._relay:
            details |= {"clock": setup.terms.clock, "listen": setup.listen, "hints": setup.hints}
            lobby = Lobby(node, self._ledger, invite, sequel.game, sequel.places, **details)
            self._relay.add(lobby)
            return lobby
        before.close()
        player = Player(setup.names[setup.local[0]], setup.bots[setup.local[0]])
        joiner = Joiner(node, self._ledger, invite, player, True, sequel.chips, **details)
        joiner.start()
        return joiner

    def _without_absentees(self, lobby: Gathering, sequel: Sequel) -> Gathering:
        """One player who does not come back must not keep the rest from playing on."""
        give_up = time.monotonic() + max(10, self._sitting.node.patience)
        self._wait(lobby, lambda: time.monotonic() > give_up)
        present = [seat for seat, name in zip(sequel.seats, lobby.seated, strict=False) if name]
        if lobby.table:
            return lobby
        if not present:
            raise Quit
        smaller = self._gather(lobby, sequel._replace(seats=present))
        lobby.close()
        return smaller

    def _wait_for_table(self, gathering: Gathering) -> Table | None:
        self._wait(gathering, lambda: False)
        return gathering.table

    def _wait(self, gathering: Gathering, is_too_late: Callable[[], bool]) -> None:
        gathering.listeners.append(self._terminal.wake)
        shown = ""
        while not (gathering.table or is_too_late()):
            if gathering.failure:
                raise gathering.failure
            if (line := _lobby_line(gathering)) != shown:
                self._terminal.print(Text(shown := line))
            self._terminal.wait(0.5)


def _lobby_line(gathering: Gathering) -> str:
    if gathering.game is None:
        return "Waiting for the host… (Ctrl-C gives up)"
    options = ", ".join(
        f"{name}={json.dumps(value)}"
        for name, value in gathering.game.options.items()
        if name not in ("players", "close_on_leave")
    )
    present = listed([name for name in gathering.seated if name], "and") or "nobody yet"
    what = f"{gathering.game.title} ({options})" if options else gathering.game.title
    free = gathering.seated.count(None)
    return f"{what}: {present} seated" + (f", waiting for {free} more." if free else ".")
