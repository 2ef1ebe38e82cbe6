"""Results get owners and standings; logins get looks and chips; the site's tables keep chat."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

from parlour.errors import ParlourError
from parlour.names import checked_name, folded, looks, unique_name, unnumbered

revision = "0003"
down_revision = "0002"

_LEAVE, _BET, _BET_DIGITS = "0x07", "0x00", 24


def upgrade() -> None:
    _add_tables()
    connection, tables = op.get_bind(), sa.MetaData()
    tables.reflect(connection)
    old = _Old(connection, tables.tables)
    old.mark_companions()
    old.give_results_owners()
    old.count_standings()
    old.standardise_logins()


def _add_tables() -> None:
    op.add_column("result_players", sa.Column("owner", sa.String))
    op.add_column("result_players", sa.Column("exit", sa.String))
    op.create_index("ix_result_players_owner", "result_players", ["owner"])
    op.create_index("results_by_game", "results", ["game", "finished_at"])
    op.add_column("table_plans", sa.Column("kept_for", sa.String))
    op.create_index("ix_table_plans_kept_for", "table_plans", ["kept_for"])
    op.create_table(
        "standings",
        sa.Column("owner", sa.String, primary_key=True),
        sa.Column("game", sa.String, primary_key=True),
        sa.Column("is_bot", sa.Boolean, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
        sa.Index("standings_by_wins", "game", "is_bot", "wins", "games"),
    )
    op.create_table(
        "login_looks",
        sa.Column("look", sa.String, primary_key=True),
        sa.Column("login", sa.String, sa.ForeignKey("logins.id"), nullable=False),
    )
    op.create_table(
        "purses",
        sa.Column("login", sa.String, sa.ForeignKey("logins.id"), primary_key=True),
        sa.Column("chips", sa.Double, nullable=False),
        sa.Column("at_table", sa.String, index=True),
    )
    op.create_table(
        "chat",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("thread", sa.String, nullable=False, index=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
    )


class _Old:
    """The rows of revision 0002."""

    def __init__(self, connection: sa.Connection, tables: Any) -> None:
        self._run, self._tables = connection.execute, tables
        self._logins = {row.id: row.name for row in self._run(sa.select(tables["logins"]))}
        self._places: dict[str, list[dict[str, Any]]] = {}

    def mark_companions(self) -> None:
        """A seat at a login's screen was the login's own only if it bore the login's name."""
        plans = self._tables["table_plans"]
        for id_, plan in self._run(sa.select(plans.c.id, plans.c.plan)).all():
            self._places[id_], seated = plan["places"], set()
            for place in plan["places"]:
                if (login := place.get("login")) not in self._logins:
                    continue
                # A rematch numbered a name that somebody at the table already had.
                names = {folded(place["name"]), folded(unnumbered(place["name"]))}
                if login in seated or folded(self._logins[login]) not in names:
                    place["screen_of"] = self._logins[login]
                else:
                    seated.add(login)
            if any("screen_of" in place for place in plan["places"]):
                self._run(sa.update(plans).filter_by(id=id_).values(plan=plan))

    def give_results_owners(self) -> None:
        players = self._tables["result_players"]
        seat = (players.c.result == sa.bindparam("of"), players.c.seat == sa.bindparam("at"))
        if owners := list(self._owners()):
            self._run(sa.update(players).where(*seat).values(owner=sa.bindparam("to")), owners)

    def count_standings(self) -> None:
        results, players = self._tables["results"], self._tables["result_players"]
        query = sa.select(players.c.owner, results.c.game, players.c.name, players.c.won)
        query = query.join_from(players, results).where(players.c.owner.is_not(None))
        counts: dict[tuple[str, str], dict[str, Any]] = {}
        for owner, game, name, won in self._run(query.order_by(results.c.finished_at)):
            is_bot = owner.startswith("bot:")
            for board in (game,) if game == "even-or-odd" else (game, ""):
                fresh = {"owner": owner, "game": board, "is_bot": is_bot, "wins": 0, "games": 0}
                row = counts.setdefault((owner, board), fresh)
                row["name"] = unnumbered(name) if is_bot else name
                row["wins"] += won
                row["games"] += 1
        if counts:
            self._run(sa.insert(self._tables["standings"]), list(counts.values()))

    def standardise_logins(self) -> None:
        """Look-alikes keep their names. Only a name that could no longer sit down is changed."""
        holders: dict[str, str] = {}
        for id_, name in sorted(self._logins.items(), key=lambda each: not each[1].isascii()):
            if (standard := _standard(name)) != name:
                name = self._logins[id_] = unique_name(standard, self._logins_but(id_))
                self._run(sa.update(self._tables["logins"]).filter_by(id=id_).values(name=name))
            holders = dict.fromkeys(looks(name), id_) | holders
        if rows := [{"look": look, "login": login} for look, login in holders.items()]:
            self._run(sa.insert(self._tables["login_looks"]), rows)

    def _logins_but(self, id_: str) -> list[str]:
        return [name for other, name in self._logins.items() if other != id_]

    def _owners(self) -> Iterator[dict[str, Any]]:
        results, players, sittings = map(
            self._tables.get, ("results", "result_players", "sittings")
        )
        named = {name: id_ for id_, name in self._logins.items()}
        accounts = {
            row.name: row.account for row in self._run(sa.select(self._tables["nicknames"]))
        }
        query = (
            sa.select(players, results.c.game, results.c.sitting, sittings.c.setup)
            .join_from(players, results)
            .outerjoin(sittings, sittings.c.id == results.c.sitting)
            .where(results.c.ending != "void")
        )
        for row in self._run(query):
            name = row.name
            if row.setup:
                has_played = row.game != "blackjack" or self._has_bet(row.sitting, row.seat)
                owner = self._seat_owner(row.setup, row.seat) if has_played else None
            elif name.startswith("0x") and len(name) == len("0x") + 40:
                owner = f"account:{name}"
            elif row.game == "even-or-odd" and name in named:
                owner = f"login:{named[name]}"
            elif unnumbered(name) == "Bot":
                owner = "bot:bot"
            elif row.game != "even-or-odd" and name in accounts:
                owner = f"account:{accounts[name]}"
            else:
                owner = f"console:{folded(name)}"
            yield {"of": row.result, "at": row.seat, "to": owner}

    def _seat_owner(self, setup: dict[str, Any], seat: int) -> str | None:
        name, local = setup["names"][seat], setup["local"]
        accounts = [each["account"] for each in setup["terms"]["seats"]]
        if setup["bots"][seat]:
            return f"bot:{folded(unnumbered(name))}"
        if seat not in local and accounts[seat] not in [accounts[each] for each in local]:
            return f"account:{accounts[seat]}"
        if places := self._places.get(setup["notes"].get("table")):
            if seat not in local:
                return f"account:{accounts[seat]}"
            # At another node's table the plan has our place alone.
            place = places[seat if setup["listen"] else 0]
            return None if "screen_of" in place else f"login:{place['login']}"
        return f"console:{folded(name)}"

    def _has_bet(self, sitting: str, seat: int) -> bool:
        """Blackjack opens with each player in turn either betting or leaving."""
        journal = self._tables["journal"]
        query = sa.select(journal.c.entry).filter_by(sitting=sitting).order_by(journal.c.position)
        entries = self._run(query.limit(200)).scalars()
        steps = {entry["n"]: entry["payload"] for entry in entries if entry["type"] == "step"}
        bets = [
            payload != _LEAVE
            for payload in steps.values()
            if payload == _LEAVE or (payload.startswith(_BET) and len(payload) == _BET_DIGITS)
        ]
        return any(bets[seat : seat + 1])


def _standard(name: str) -> str:
    for attempt in (name, "".join(each for each in name if _is_allowed(f"a{each}"))):
        with suppress(ParlourError):
            return checked_name(attempt)
    return "Player"


def _is_allowed(name: str) -> bool:
    try:
        return bool(checked_name(name))
    except ParlourError:
        return False
