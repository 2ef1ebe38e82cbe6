"""`parlour simulate`: bots against each other, with confidence intervals."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from parlour.cli import reports
from parlour.errors import ParlourError, counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from parlour.bots.simulator import Simulation
    from parlour.bots.tally import Estimate, Tally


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
@reports.flags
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
    simulation = _plan(game, seats, options, games, rounds, seed)
    jobs, plot_path = reports.checked_jobs(jobs), reports.plot_path(plot)
    with reports.progress_bar(simulation.game.title, simulation.games) as progress:
        tally = simulation.run(jobs, progress)
    if as_json:
        click.echo(json.dumps(_as_json(simulation, tally)))
    else:
        _print_table(simulation, tally)
    if plot_path:
        with reports.drawing(_heading(simulation, tally), plot_path) as figure:
            _draw(figure, simulation, tally)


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

    rules, options = find_game(name), parse_options(pairs, len(seats) or None)
    strategies = tuple(map(reports.strategy_of, seats))
    # A lone seat is left to the default, which is the fewest players that a game takes.
    if len(strategies) > 1 and "players" in rules.option_names():
        options.setdefault("players", len(strategies))
    first = rules.start(options)
    if strategies and len(strategies) != first.players:
        raise ParlourError(
            f"Give --seat once for each player: this game of {rules.title} has "
            f"{first.players}, not {len(strategies)}."
        )
    return Simulation(
        rules,
        first.options,
        strategies or ("best",) * first.players,
        reports.within("--games", games, reports.MOST_GAMES),
        reports.some_seed(seed),
        reports.checked_rounds(rules, rounds),
    )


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
    table = reports.new_table(["", "Seat"], ["Mean", "95% interval", "Samples"])
    for name, estimates in _estimates(tally).items():
        style = ".2%" if "_rate" in name or name.endswith("_edge") else ",.2f"
        title = name[0].upper() + name[1:].replace("_", " ")
        for seat, estimate in estimates.items():
            numbers = (*reports.cells(estimate, style), f"{estimate.samples:,}")
            table.add_row(title, _label(simulation, seat), *numbers)
            title = ""
    reports.show(_heading(simulation, tally), simulation.options, table)


def _draw(figure: Figure, simulation: Simulation, tally: Tally) -> None:
    from matplotlib.ticker import PercentFormatter

    from parlour.bots.observers import observer_for
    from parlour.bots.tally import WINS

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
