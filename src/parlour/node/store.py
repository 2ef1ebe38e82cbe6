"""The data folder and its database."""

import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from parlour.store.secrets import SecretFile

if TYPE_CHECKING:
    from parlour.store.database import Database
    from parlour.store.journals import Journals
    from parlour.store.results import Results


class Store:
    """Opens the database on first use, as importing SQLAlchemy would delay the first prompt."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._database: Database | None = None
        self._opening = threading.Lock()

    @property
    def database(self) -> "Database":
        from parlour.store.database import Database

        with self._opening:
            self._database = self._database or Database(self.home)
            return self._database

    @cached_property
    def journals(self) -> "Journals":
        from parlour.store.journals import Journals

        return Journals(self.database)

    @property
    def results(self) -> "Results":
        from parlour.store.results import Results

        return Results(self.database)

    def discard(self, id_: str) -> None:
        """Give up a closed table that no other node has heard of. It gets no result."""
        self.journals.finish(id_)
        SecretFile(self.home, id_).destroy()

    def close(self) -> None:
        if self._database:
            self._database.close()
