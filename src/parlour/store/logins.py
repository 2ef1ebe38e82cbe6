"""Who has logged in to the site, and the keys that prove it."""

import hashlib
import secrets
import unicodedata
from typing import NamedTuple

from sqlalchemy import ColumnElement, insert, select

from parlour.store.database import Database
from parlour.store.schema import login_keys, logins


class Login(NamedTuple):
    id: str
    name: str
    address: str | None
    """The wallet that it signs in with, if any."""


class Logins:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, address: str | None = None) -> Login | None:
        """None if the name or the address already has a login."""
        login = Login(secrets.token_hex(8), name, address)
        row = login._asdict() | {"folded_name": _fold(name)}
        return login if self._database.add_if_new(logins, row) else None

    def new_key(self, login: Login) -> str:
        key = secrets.token_urlsafe(24)
        with self._database.transaction() as connection:
            connection.execute(insert(login_keys), {"hash": _hash(key), "login": login.id})
        return key

    def by_key(self, key: str) -> Login | None:
        holder = select(login_keys.c.login).filter_by(hash=_hash(key)).scalar_subquery()
        return self._find(logins.c.id == holder)

    def by_name(self, name: str) -> Login | None:
        return self._find(logins.c.folded_name == _fold(name))

    def by_address(self, address: str) -> Login | None:
        return self._find(logins.c.address == address)

    def _find(self, condition: ColumnElement[bool]) -> Login | None:
        query = select(logins.c.id, logins.c.name, logins.c.address).where(condition)
        with self._database.transaction() as connection:
            row = connection.execute(query).first()
        return Login(*row) if row else None


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
