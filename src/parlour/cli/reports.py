"""What `simulate` and `tournament` share: their flags, the progress bar, tables and plots."""

from __future__ import annotations

import json
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from parlour.errors import ParlourError, listed, quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from rich.table import Table

    from parlour.bots.tally import Estimate
    from parlour.games.rules import Rules

F = TypeVar("F", bound=Callable[..., Any])
MOST_GAMES = 10**12
_ROUNDS, _MOST_ROUNDS, _MOST_JOBS = 20, 10_000, 256
_PLOT_TYPES = [".png", ".svg", ".pdf"]
_FLAGS = (
    click.option(
        "--option", "options", multiple=True, metavar="KEY=VALUE", help="A game's option."
    ),
    click.option("--rounds", type=int, help=f"Blackjack rounds a game.  [default: {_ROUNDS}]"),
    click.option("--seed", type=int, help="The same seed gives the same result."),
    click.option("--jobs", type=int, help="Processes to use.  [default: one a core]"),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    click.option(
        "--plot", metavar="FILE", help=f"Draw the result in a {listed(_PLOT_TYPES)} file."
    ),
)


def flags(command: F) -> F:
    for flag in reversed(_FLAGS):
        command = flag(command)
    return command


def strategy_of(seat: str) -> str:
    from parlour.console.arguments import parse_seat

    strategy = parse_seat(seat).bot
    if strategy is None:
        raise ParlourError(
            f"Only bots are simulated; write bot or bot:STRATEGY, not {quoted(seat)}."
        )
    return strategy


def within(flag: str, number: int, most: int) -> int:
    if not 1 <= number <= most:
        raise ParlourError(f"{flag} is from 1 to {most:,}, not {quoted(number)}.")
    return number


def checked_rounds(rules: type[Rules], rounds: int | None) -> int:
    if rounds is not None and not rules.LEAVE:
        raise ParlourError("Only Blackjack takes --rounds.")
    return within("--rounds", _ROUNDS if rounds is None else rounds, _MOST_ROUNDS)


def checked_jobs(jobs: int | None) -> int:
    from parlour.bots.simulator import cores

    return cores() if jobs is None else within("--jobs", jobs, _MOST_JOBS)


def some_seed(seed: int | None) -> int:
    return random.SystemRandom().randrange(10**9) if seed is None else seed


def plot_path(text: str | None) -> Path | None:
    """Checked at the start, so that a long run is not wasted on a typing slip."""
    if text is None:
        return None
    path = Path(text)
    if path.suffix.lower() not in _PLOT_TYPES:
        raise ParlourError(f"A plot's name ends in {listed(_PLOT_TYPES)}, unlike {quoted(text)}.")
    if not os.access(path.parent, os.W_OK):
        raise ParlourError(f"There is no folder {quoted(str(path.parent), 200)} to write in.")
    return path


@contextmanager
def progress_bar(title: str, games: int) -> Iterator[Callable[[int], object]]:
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
        task = bar.add_task(title, total=games)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def cells(estimate: Estimate, style: str) -> tuple[str, str]:
    """A mean and its interval."""
    mean, low, high, _ = estimate
    return f"{mean:{style}}", "" if low is None else f"{low:{style}} to {high:{style}}"


def new_table(labels: list[str], numbers: list[str]) -> Table:
    from rich.table import Column, Table

    columns = (Column(title, justify="right") for title in numbers)
    return Table(*labels, *columns, box=None, pad_edge=False)


def show(heading: str, options: dict[str, object], *parts: Table | str) -> None:
    from rich.console import Console

    screen = Console(markup=False, highlight=False, emoji=False)
    screen.print(heading, style="bold")
    if options:
        screen.print(" ".join(f"{name}={json.dumps(value)}" for name, value in options.items()))
    for part in parts:
        screen.print(part)


@contextmanager
def drawing(heading: str, path: Path) -> Iterator[Figure]:
    from matplotlib.figure import Figure

    from parlour.files import storage_error

    figure = Figure(figsize=(11, 4.5), layout="constrained")
    figure.suptitle(heading)
    yield figure
    try:
        figure.savefig(path)
    except OSError as error:
        raise storage_error("write", path, error) from None
