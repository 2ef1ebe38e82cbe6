"""The other nodes of a table, as its host or a joiner reaches them."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from parlour.errors import ParlourError
from parlour.games.rules import Rules
from parlour.node.net.invite import Invite
from parlour.node.runner import TableRunner


class Peers(ABC):
    def __init__(self, invite: Invite) -> None:
        self.invite = invite
        self.game: Rules | None = None
        """The first position, once it is known."""
        self.seated: list[str | None] = []
        """The players' names so far, None for a free seat."""
        self.runner: TableRunner | None = None
        """Set when every seat is taken."""
        self.failure: ParlourError | None = None
        """Why there will be no table."""
        self.listeners: list[Callable[[], None]] = []

    @abstractmethod
    def say(self, name: str, text: str) -> None:
        """Chat, for a player on this node."""

    @abstractmethod
    def close(self) -> None: ...

    def _adopt(self, runner: TableRunner) -> None:
        self.game, self.seated, self.runner = runner.setup.game, list(runner.setup.names), runner

    def _notify(self) -> None:
        for listener in list(self.listeners):
            listener()
