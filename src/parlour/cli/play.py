"""`parlour play`, which is also `ape run play`."""

import random
from pathlib import Path

import click

from parlour.bots import load_bot
from parlour.chain import even_or_odd
from parlour.chain.artifacts import Artifacts, shipped
from parlour.chain.networks import EMBEDDED
from parlour.cli import common
from parlour.console import menu
from parlour.console.arguments import parse_options, parse_seat
from parlour.console.even_or_odd import play_even_or_odd
from parlour.console.sitting import Sitting
from parlour.errors import ParlourError
from parlour.files import home
from parlour.games import GAMES
from parlour.node.node import Node
from parlour.node.setup import Mode, Player, start_game


def play_command(artifacts: Artifacts) -> click.Command:
    @click.command("play", cls=common.PlainErrors)
    @click.argument("game", required=False)
    @common.seats
    @click.option(
        "--mode",
        type=click.Choice([mode.value for mode in Mode], case_sensitive=False),
        help="What reaches the chain. [default: chain on a local chain, else signed]",
    )
    @common.network(EMBEDDED)
    @common.account
    @common.options
    @common.rounds
    @click.option(
        "--seed", type=int, metavar="N", help="Repeat a game, offline or on the embedded chain."
    )
    @common.record
    @common.hints
    @common.as_json
    def play(
        game: str | None,
        seats: tuple[str, ...],
        mode: str | None,
        network: str,
        account: str | None,
        options: tuple[str, ...],
        rounds: int | None,
        seed: int | None,
        record: Path | None,
        hints: bool,
        as_json: bool,
    ) -> None:
        """Play at this keyboard. GAME is a name such as pig; without it, a menu lists them."""
        players, values = [parse_seat(seat) for seat in seats], parse_options(options)
        sitting = Sitting(Node(home(), artifacts), record, as_json, seed)
        terminal, node = sitting.terminal, sitting.node
        name = menu.game_name(game) if game else menu.ask_game(terminal, mode in (None, Mode.CHAIN))

        if name == even_or_odd.NAME:
            _check_even_or_odd(mode, record, players, values)
            (player,) = players or [menu.ask_player(terminal, 0, None)]
            play_even_or_odd(sitting, sitting.ledger(network, account), player, seed is not None)
            return sitting.finish()

        rules = GAMES[name]
        players = players or menu.ask_players(terminal, rules, values)
        opening = start_game(rules, values, len(players))
        for strategy in filter(None, (player.bot for player in players)):
            load_bot(rules, strategy, random.Random())
        ledger = None if mode == Mode.OFFLINE else sitting.ledger(network, account)
        chosen = Mode(mode or (Mode.CHAIN if ledger and ledger.chain.is_dev else Mode.SIGNED))
        while True:
            details = {"rounds": rounds, "hints": hints, "notes": sitting.notes}
            sitting.play(node.open_table(opening, players, chosen, ledger, sitting.rng, **details))
            if all(player.bot for player in players) or not sitting.wants_another("Play again?"):
                return sitting.finish()

    return play


def _check_even_or_odd(
    mode: str | None, record: Path | None, players: list[Player], options: dict[str, object]
) -> None:
    if mode not in (None, Mode.CHAIN):
        raise ParlourError("Even or Odd is one contract, so it is played only in chain mode.")
    if record:
        raise ParlourError("Even or Odd has no record, so --record cannot be used with it.")
    if len(players) > 1:
        raise ParlourError("Even or Odd is one player against the CPU, so it takes one --seat.")
    if options:
        raise ParlourError("Even or Odd has no options.")
    if players and players[0].bot not in (None, "best", "casual", "random"):
        raise ParlourError("Even or Odd's bot is best, casual or random, and all play alike.")


play = play_command(shipped)
