import sys
from pathlib import Path

import pytest

from parlour.games import GAMES

sys.path.append(str(Path(__file__).parents[2] / "examples" / "liars-dice"))


@pytest.fixture
def liars_dice(monkeypatch):
    """As if it were installed, in this process."""
    from liars_dice import LiarsDice

    monkeypatch.setitem(GAMES, LiarsDice.name, LiarsDice)
