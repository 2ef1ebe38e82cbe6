"""Finished games, win counts, and the names that accounts have played under."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import case, func, insert, select

from parlour.store.database import Database
from parlour.store.schema import nicknames, result_players, results


class PlayerResult(NamedTuple):
    name: str
    score: float | None
    won: bool


class Result(NamedTuple):
    id: str
    """On a lasting chain the table's id, so that a game is counted once however it is learnt."""
    game: str
    chain_id: int
    ending: str
    transaction: str | None
    sitting: str | None
    """Whose journal holds the moves, if they are known here."""
    finished_at: float
    players: tuple[PlayerResult, ...]


class Standing(NamedTuple):
    name: str
    wins: int
    games: int


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, result: Result) -> bool:
        """Whether the result was new."""
        row = result._asdict()
        players = [
            {"result": result.id, "seat": seat, **player._asdict()}
            for seat, player in enumerate(row.pop("players"))
        ]
        with self._database.transaction() as connection:
            if not self._database.add_if_new(results, row):
                return False
            connection.execute(insert(result_players), players)
        return True

    def history(self, game: str | None = None, limit: int = 20, offset: int = 0) -> list[Result]:
        """The latest first."""
        query = select(results).order_by(results.c.finished_at.desc()).limit(limit).offset(offset)
        players: dict[str, list[PlayerResult]] = defaultdict(list)
        with self._database.transaction() as connection:
            rows = connection.execute(query.filter_by(game=game) if game else query).all()
            of_these = result_players.c.result.in_([row.id for row in rows])
            seats = select(result_players).where(of_these).order_by(result_players.c.seat)
            for result, _, name, score, won in connection.execute(seats):
                whole = int(score) if score is not None and score.is_integer() else score
                players[result].append(PlayerResult(name, whole, won))
        return [Result(**row._asdict(), players=tuple(players[row.id])) for row in rows]

    def leaderboard(self, game: str | None = None, limit: int = 20) -> list[Standing]:
        name, wins = result_players.c.name, func.sum(case((result_players.c.won, 1), else_=0))
        query = (
            select(name, wins, func.count())
            .join_from(result_players, results)
            .where(results.c.ending != "void", *([results.c.game == game] if game else []))
            .group_by(name)
            .order_by(wins.desc(), func.count(), name)
            .limit(limit)
        )
        with self._database.transaction() as connection:
            return [Standing(*row) for row in connection.execute(query)]

    def name_accounts(self, names: Mapping[str, str]) -> None:
        statement = self._database.insert(nicknames)
        statement = statement.on_conflict_do_update(
            index_elements=["account"], set_={"name": statement.excluded.name}
        )
        rows = [{"account": account, "name": name} for account, name in sorted(names.items())]
        with self._database.transaction() as connection:
            connection.execute(statement, rows)

    def nicknames(self) -> dict[str, str]:
        with self._database.transaction() as connection:
            return {row.account: row.name for row in connection.execute(select(nicknames))}
