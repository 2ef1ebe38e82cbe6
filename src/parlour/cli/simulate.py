"""`parlour simulate`: bots against each other, with confidence intervals."""

from __future__ import annotations

import json
import os
import random
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from parlour.errors import ParlourError, counted, listed, quoted

if TYPE_CHECKING:
    from parlour.bots.simulator import Simulation
    from parlour.bots.tally import Estimate, Tally

_ROUNDS, _MOST_ROUNDS = 20, 10_000
_MOST_GAMES, _MOST_JOBS = 10**12, 256
_PLOT_TYPES = [".png", ".svg", ".pdf"]


@click.command()
@click.argument("game")
@click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="BOT",
    help="bot, bot:STRATEGY or bot:my_module:my_function; once a seat.  [default: bot]",
)
@click.option("--games", default=1000, show_default=True, help="How many games to play.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="A game's option.")
@click.option("--rounds", type=int, help=f"Blackjack rounds a game.  [default: {_ROUNDS}]")
@click.option("--seed", type=int, help="The same seed gives the same result.")
@click.option("--jobs", type=int, help="Processes to use.  [default: one a core]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--plot", metavar="FILE", help=f"Draw the result in a {listed(_PLOT_TYPES)} file.")
def simulate(
    game: str,
    seats: Sequence[str],
    games: int,
    options: Sequence[str],
    rounds: int | None,
    seed: int | None,
    jobs: int | None,
    as_json: bool,
    plot: str | None,
) -> None:
    """Play bots against each other and report who wins how often."""
    from parlour.bots.simulator import cores

    simulation = _plan(game, seats, options, games, rounds, seed)
    jobs = cores() if jobs is None else _within("--jobs", jobs, _MOST_JOBS)
    plot_path = None if plot is None else _plot_path(plot)
    tally = _run(simulation, jobs)
    if as_json:
        click.echo(json.dumps(_as_json(simulation, tally)))
    else:
        _print_table(simulation, tally)
    if plot_path:
        _plot(simulation, tally, plot_path)


def _plan(
    name: str,
    seats: Sequence[str],
    pairs: Sequence[str],
    games: int,
    rounds: int | None,
    seed: int | None,
) -> Simulation:
    from parlour.bots.simulator import Simulation
    from parlour.console.arguments import parse_options
    from parlour.games import find_game

    rules, options = find_game(name), parse_options(pairs)
    strategies = tuple(map(_strategy, seats))
    # A lone seat is left to the default, which is the fewest players that a game takes.
    if len(strategies) > 1 and "players" in rules.option_names():
        options.setdefault("players", len(strategies))
    opening = rules.start(options)
    if strategies and len(strategies) != opening.players:
        raise ParlourError(
            f"Give --seat once for each player: this game of {rules.title} has "
            f"{opening.players}, not {len(strategies)}."
        )
    if rounds is not None and rules.name != "blackjack":
        raise ParlourError("Only Blackjack takes --rounds.")
    return Simulation(
        rules,
        opening.options,
        strategies or ("best",) * opening.players,
        _within("--games", games, _MOST_GAMES),
        random.SystemRandom().randrange(10**9) if seed is None else seed,
        _within("--rounds", _ROUNDS if rounds is None else rounds, _MOST_ROUNDS),
    )


def _strategy(seat: str) -> str:
    from parlour.console.arguments import parse_seat

    strategy = parse_seat(seat).bot
    if strategy is None:
        raise ParlourError(
            f"Only bots are simulated; write bot or bot:STRATEGY, not {quoted(seat)}."
        )
    return strategy


def _within(flag: str, number: int, most: int) -> int:
    if not 1 <= number <= most:
        raise ParlourError(f"{flag} is from 1 to {most:,}, not {quoted(number)}.")
    return number


def _plot_path(text: str) -> Path:
    """Checked at the start, so that a long run is not wasted on a typing slip."""
    path = Path(text)
    if path.suffix.lower() not in _PLOT_TYPES:
        raise ParlourError(f"A plot's name ends in {listed(_PLOT_TYPES)}, unlike {quoted(text)}.")
    if not os.access(path.parent, os.W_OK):
        raise ParlourError(f"There is no folder {quoted(str(path.parent), 200)} to write in.")
    return path


def _run(simulation: Simulation, jobs: int) -> Tally:
    from rich.console import Console
    from rich.progress import Progress

    screen = Console(stderr=True)
    # Refreshed by hand, because workers must not be forked while a drawing thread runs.
    bar = Progress(
        console=screen,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not screen.is_terminal,
    )
    # Whatever a user's bot prints stays out of the result.
    with bar, redirect_stdout(sys.stderr):
        task = bar.add_task(simulation.game.title, total=simulation.games)
        return simulation.run(jobs, lambda done: bar.update(task, completed=done, refresh=True))


def _estimates(tally: Tally) -> dict[str, dict[int | None, Estimate]]:
    """By statistic and then by seat, win rates first."""
    from parlour.bots.tally import WINS

    estimates: dict[str, dict[int | None, Estimate]] = {WINS: {}}
    for name, seat in sorted(tally.counts, key=lambda key: (key[1] is None, key)):
        estimates.setdefault(name, {})[seat] = tally.estimate(name, seat)
    return estimates


def _as_json(simulation: Simulation, tally: Tally) -> dict[str, Any]:
    seats = range(len(simulation.strategies))
    statistics: dict[str, Any] = {}
    for name, estimates in _estimates(tally).items():
        plain = {seat: estimate._asdict() for seat, estimate in estimates.items()}
        statistics[name] = plain.get(None) or [plain.get(seat) for seat in seats]
    result = {
        "game": simulation.game.name,
        "options": simulation.options,
        "seats": simulation.strategies,
        "seed": simulation.seed,
        "games": tally.games,
        "win_rates": [estimate["mean"] for estimate in statistics["win_rate"]],
    }
    if "shots" in statistics:
        result["mean_shots"] = statistics["shots"][0]["mean"]
    return {**result, "statistics": statistics}


def _heading(simulation: Simulation, tally: Tally) -> str:
    games = counted(tally.games, "game")
    return f"{simulation.game.title}: {games}, seed {simulation.seed}"


def _label(simulation: Simulation, seat: int | None) -> str:
    return "" if seat is None else f"{seat} {simulation.strategies[seat]}"


def _print_table(simulation: Simulation, tally: Tally) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(title, justify="right") for title in ("Mean", "95% interval", "Samples"))
    table = Table("", "Seat", *numbers, box=None, pad_edge=False)
    for name, estimates in _estimates(tally).items():
        style = ".2%" if "_rate" in name or name.endswith("_edge") else ",.2f"
        title = name[0].upper() + name[1:].replace("_", " ")
        for seat, (mean, low, high, samples) in estimates.items():
            interval = "" if low is None else f"{low:{style}} to {high:{style}}"
            table.add_row(
                title, _label(simulation, seat), f"{mean:{style}}", interval, f"{samples:,}"
            )
            title = ""
    screen = Console(markup=False, highlight=False, emoji=False)
    screen.print(_heading(simulation, tally), style="bold")
    if simulation.options:
        screen.print(" ".join(f"{k}={json.dumps(v)}" for k, v in simulation.options.items()))
    screen.print(table)


def _plot(simulation: Simulation, tally: Tally, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    from parlour.bots.observers import observer_for
    from parlour.bots.tally import WINS
    from parlour.files import storage_error

    figure = Figure(figsize=(11, 4.5), layout="constrained")
    figure.suptitle(_heading(simulation, tally))
    wins, spread = figure.add_subplot(121), figure.add_subplot(122)
    name = observer_for(simulation.game).plotted
    values = [value for key, counts in tally.counts.items() if key[0] == name for value in counts]
    least, width = int(min(values)), 1 + int(max(values) - min(values)) // 100
    bins = [edge - 0.5 for edge in range(least, int(max(values)) + 2 * width + 1, width)]
    for seat in range(len(simulation.strategies)):
        rate, low, high, _ = tally.estimate(WINS, seat)
        label, counts = _label(simulation, seat), tally.counts[name, seat]
        wins.bar(label, rate, color=f"C{seat}")
        wins.vlines(label, low or 0, high or 0, color="black")
        spread.hist(list(counts), bins, weights=list(counts.values()), alpha=0.6, label=label)
    wins.set(title="Win rate, with its 95% interval", xlabel="Seat")
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    spread.set(title=f"{name.title()} in each game", xlabel=name.title(), ylabel="Games")
    spread.legend()
    try:
        figure.savefig(path)
    except OSError as error:
        raise storage_error("write", path, error) from None
