"""A view's description of itself, in the one shape that the plain screens draw."""

from collections.abc import Iterable, Sequence

from parlour.games.rules import View


def described(view: View, names: Sequence[str]) -> list[str | list[list[str]]]:
    """Texts and grids of texts, though a game may give one bare text, or numbers as cells."""
    parts = view.describe(names)
    return [
        part if isinstance(part, str) else list(map(_row, part))
        for part in ([parts] if isinstance(parts, str) else parts)
    ]


def _row(cells: object) -> list[str]:
    return list(map(str, cells if isinstance(cells, Iterable) else [cells]))
