"""Nothing is lost, and nothing is signed twice, wherever a node stops."""

import itertools
import json
import random
import resource
import sys
from collections import deque

import pytest

from parlour.bots import make_bot
from parlour.files import StorageError
from parlour.games import GAMES
from parlour.games.rules import Need
from parlour.node.node import Node
from parlour.node.seating import Seating
from parlour.node.setup import Mode, Player
from parlour.store.journals import Journals
from parlour.table import messages
from parlour.table.signed_record import verify
from parlour.table.terms import NEVER, NOWHERE


class Crash(StorageError):
    """After this the runner is as dead as a process that was killed."""


class Pair:
    """Two nodes at one table, whose bots would choose differently if they were asked again."""

    def __init__(self, home, game):
        self.node, self.mail = Node(home), deque()
        seatings = [Seating(None), Seating(None)]
        for seat, name in enumerate("AB"):
            own = seatings[seat].add_local(Player(name, "random"), seat)
            seatings[1 - seat].add_remote(name, own.seat, seat)
        terms = seatings[0].terms(game, NOWHERE, 300, NEVER)
        self.tables = [self.node.begin(each, terms, Mode.OFFLINE) for each in seatings]
        self.connect()

    def connect(self):
        self.mail.clear()
        for seat, table in enumerate(self.tables):
            table.send = lambda message, to=1 - seat: self.mail.append((to, message))
            for message in messages.everything(table.transcript()):
                table.send(message)

    def play(self, until):
        while not until(self.tables):
            if self.mail:
                seat, message = self.mail.popleft()
                self.tables[seat].receive(message)
                continue
            (table,) = (table for table in self.tables if table.snapshot().deciding is not None)
            bot, now = make_bot(table.terms.game, "random", random.Random()), table.snapshot()
            table.play(now.deciding, bot(now.view(now.deciding)))

    def restart_the_failed(self):
        for seat, table in enumerate(self.tables):
            if table.failure:
                # What it had already sent still arrives.
                for to, message in self.mail:
                    if to != seat:
                        self.tables[to].receive(message)
                table.close()
                self.tables[seat] = self.node.reopen(table.id, table.setup)
        self.connect()


@pytest.mark.parametrize("is_written", [False, True], ids=["before the write", "after the write"])
@pytest.mark.parametrize("game", ["pig", "battleship"])
def test_crash_at_every_write_loses_nothing_and_never_signs_twice(
    each_database, home, monkeypatch, game, is_written
):
    append, writes, crashes = Journals.append, itertools.count(), 0

    def crashing_append(*arguments):
        if is_armed and next(writes) % 2:
            if is_written:
                append(*arguments)
            raise Crash
        append(*arguments)

    def is_far_enough(tables):
        return all(table.transcript().head.n > 16 for table in tables)

    pair = Pair(home, GAMES[game].start())
    monkeypatch.setattr(Journals, "append", crashing_append)
    while not is_far_enough(pair.tables):
        try:
            is_armed = True
            pair.play(is_far_enough)
        except Crash:
            is_armed, crashes = False, crashes + 1
            pair.restart_the_failed()
    assert crashes > 8
    assert not any(table.transcript().forfeit for table in pair.tables)
    assert len({table.transcript().state(16).hash for table in pair.tables}) == 1
    pair.node.store.close()


def steps_of(record):
    return [step.payload for step in verify(record)[1].steps]


@pytest.mark.parametrize(
    "where", ["--mode=offline", "--mode=chain", "--mode=signed", "--mode=chain --network={uri}"]
)
def test_killed_game_resumes_from_the_same_position(start, parlour, lasting, home, tmp_path, where):
    flags = f"--seat=Ann --seat=bot --option=goal=200 --record={tmp_path}/r {where}"
    game = start("play", "darts", *flags.format(uri=lasting.uri).split())
    game.type("throw")
    game.expect("(?s)Bot throws.*?Ann> ")
    game.type("oops")
    game.expect("not a move")
    game.kill()
    (sitting,) = Node(home).unfinished()
    before = Node(home).stored(sitting).record()
    assert len(before["moves"]) == 8
    assert parlour("resume --list").out.startswith(f"{sitting[:8]}  Darts with Ann and Bot")

    resumed = start("resume", "--json")
    resumed.type(*["throw"] * 50)
    result = resumed.finish().json
    after = json.loads((tmp_path / "r").read_text())
    assert steps_of(after)[: len(steps_of(before))] == steps_of(before)
    assert max(result["scores"]) >= 200
    assert ("Recorded by" in resumed.out) == ("offline" not in where)
    assert parlour("resume").complaint == "There is no unfinished game."
    assert [path.name for path in home.glob("secrets/*") if "account" not in path.name] == []


def test_two_processes_cannot_drive_one_seat(start, parlour, monkeypatch):
    monkeypatch.setattr("parlour.cli.resume._WATCHER_SECONDS", 0)
    game = start("play", "darts", "--seat=Ann", "--seat=bot", "--mode=offline")
    game.type("oops")
    game.expect("not a move")
    assert parlour("resume").complaint == "Another Parlour process is playing that seat."
    game.kill()
    assert "Resuming Darts" in parlour("resume", "q\n").out


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process.")
def test_full_disk_stops_the_seat_before_it_sends_anything_unsaved(rogue, client):
    peer = rogue("battleship")
    peer.hidden = peer.game.random_secret(random.Random())
    ann = client("join", peer.invite, "--seat=bot:random")
    peer.begin().play_until(lambda head: head.n > 12 and peer.is_due(Need.MOVE)(head))
    resource.prlimit(ann.process.pid, resource.RLIMIT_FSIZE, (1, 1))
    peer.step(peer.fair_payload())
    assert ann.finish().status == 1
    assert "The database failed" in ann.out

    ann = client("resume")
    assert peer.play_until(lambda head: head.n > 24).head.n > 24
