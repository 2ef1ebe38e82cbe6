"""Who sits at a table, and all else that a node needs to take it up again."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, Self

from parlour.chain.networks import EMBEDDED
from parlour.errors import ParlourError
from parlour.games.record import Record
from parlour.games.rules import Rules
from parlour.names import MAX_NAME as MAX_NAME
from parlour.names import checked_name as checked_name
from parlour.names import plain_text as plain_text
from parlour.names import unique_name as unique_name
from parlour.table.terms import Terms

DEALER = "Dealer"


class Mode(StrEnum):
    CHAIN = "chain"
    SIGNED = "signed"
    OFFLINE = "offline"


class Player(NamedTuple):
    name: str
    bot: str | None = None
    """The strategy, or None for a person."""


@dataclass(frozen=True)
class Setup:
    terms: Terms
    mode: Mode
    names: list[str]
    """By seat, those without decisions included."""
    local: list[int]
    """The seats whose secrets this node holds."""
    bots: list[str | None]
    """By seat: the strategy of each local bot."""
    network: str = ""
    account: str | None = None
    first_block: int = 0
    rounds: int | None = None
    """In a game of rounds, local players leave after this many."""
    hints: bool = False
    """Whether hints are allowed although several people play."""
    invite: str | None = None
    listen: str | None = None
    """The host:port of this node's relay, if it is the host."""
    notes: dict[str, Any] = field(default_factory=dict)
    """The front end's own, as JSON."""

    @property
    def game(self) -> Rules:
        """The first position."""
        return self.terms.game(self.terms.options)

    @property
    def people(self) -> list[int]:
        """The local seats at which a person decides."""
        players = self.game.players
        return [seat for seat in self.local if seat < players and not self.bots[seat]]

    @property
    def is_lasting(self) -> bool:
        """Whether its chain outlives this process."""
        return self.mode is not Mode.OFFLINE and self.network != EMBEDDED

    @property
    def is_shared(self) -> bool:
        """Whether other nodes hold seats."""
        return len(self.local) < len(self.names)

    @property
    def is_host(self) -> bool:
        """The host relays, and posts the result."""
        return self.invite is None or self.listen is not None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"terms": self.terms.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "terms": Terms.from_json(data["terms"]),
            "mode": Mode(data["mode"]),
        }
        return cls(**data | typed)


def seat_names(record: Record, game: Rules) -> list[str]:
    given = [plain_text(name, MAX_NAME) for name in record.names] + [""] * game.players
    players = [given[seat] or f"Seat {seat}" for seat in range(game.players)]
    return players + [DEALER] * (game.seats - game.players)


def start_game(rules: type[Rules], options: dict[str, object], players: int) -> Rules:
    """The first position for this many players."""
    if "players" in rules.option_names():
        (option,) = (option for option in rules.OPTIONS if option.name == "players")
        if not option.low <= players <= option.high:
            raise ParlourError(
                f"{rules.title} takes {option.low} to {option.high} players, not {players}."
            )
        options = {"players": players} | options
    game = rules.start(options)
    if game.players != players:
        raise ParlourError(
            f"This game of {rules.title} takes {game.players} players, not {players}."
        )
    return game
