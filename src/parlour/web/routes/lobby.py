"""Finding, opening and joining tables."""

import secrets
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Request
from pydantic import Field

from parlour.bots import strategies
from parlour.chain.networks import require_chain
from parlour.errors import ParlourError, listed
from parlour.games import find_game
from parlour.games.options import MAX_PLAYERS
from parlour.games.rules import Rules
from parlour.node.net.booking import shared_game
from parlour.node.net.invite import Invite
from parlour.node.seating import DEFAULT_CLOCK
from parlour.node.setup import start_game
from parlour.store.logins import Login
from parlour.table.vetting import MAX_CLOCK
from parlour.web.errors import Code, Refused
from parlour.web.gate import site_origin
from parlour.web.routes.bodies import Body, Name, Options
from parlour.web.site import HEAVY, Guest, Site, TheSite, TheTable, Visitor
from parlour.web.tables.plan import Place, Plan
from parlour.web.tables.snapshot import Snapshot, Summary, snapshot, summary

router = APIRouter(tags=["lobby"])
InviteCode = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]
_LISTED = 50


class NewSeat(Body):
    kind: Literal["here", "bot", "open"] = Field(
        description="Somebody at this screen, a bot, or whoever has the invite."
    )
    name: Name | None = Field(None, description="For `here`; the default is the login's.")
    level: str | None = Field(None, max_length=20, description="For `bot`; the default is best.")


class NewTable(Body):
    game: str = Field(max_length=40, examples=["pig"])
    seats: list[NewSeat] = Field(
        min_length=1, max_length=MAX_PLAYERS, examples=[[{"kind": "here"}, {"kind": "bot"}]]
    )
    options: Options = Field(default_factory=dict)
    mode: Literal["signed", "chain"] = "signed"
    hints: bool = Field(False, description="Allow hints although several people play.")
    clock: int = Field(DEFAULT_CLOCK, ge=2, le=MAX_CLOCK, description="Seconds for each move.")


class Invitation(Body):
    invite: str = Field(max_length=400)


@router.get("/tables")
async def list_open_tables(site: TheSite, login: Visitor) -> list[Summary]:
    """The visitor's own, then up to 50 others that are in play; the latest first."""
    viewer, everything = login and login.id, reversed(site.tables.open.values())
    tables = [t for t in everything if not (t.has_ended or (t.runner and t.runner.failure))]
    own = [live for live in tables if live.has_place(viewer)]
    others = [live for live in tables if live.runner and not live.has_place(viewer)]
    return [summary(live, viewer) for live in own + others[:_LISTED]]


@router.post("/tables", status_code=201, dependencies=HEAVY)
async def open_a_table(site: TheSite, request: Request, login: Guest, body: NewTable) -> Snapshot:
    rules, ledger = find_game(body.game), site.backend.ledger
    places = [_place(site, login, rules, seat) for seat in body.seats]
    if not any(place.login for place in places):
        raise ParlourError("At least one seat must be here, at your own screen.")
    may_span_nodes = not ledger.chain.is_embedded and not all(place.is_taken for place in places)
    game = (shared_game if may_span_nodes else start_game)(rules, dict(body.options), len(places))
    address = "ws" + site_origin(request, site.settings).removeprefix("http")
    venue = ledger.venue(rules)
    plan = Plan(
        creator=login.id,
        invite=str(Invite(address, venue.chain_id, venue.referee, secrets.token_hex(16))),
        places=places,
        game=game.name,
        options=game.options,
        **body.model_dump(include={"mode", "hints", "clock"}),
    )
    return snapshot(await site.tables.add(plan), login.id)


@router.delete("/tables/{table}", status_code=204)
async def close_a_waiting_table(login: Guest, live: TheTable) -> None:
    if login.id != live.plan.creator:
        raise Refused(Code.NOT_ALLOWED, "Only whoever opened the table can close it.")
    live.close(f"{login.name} closed the table.")


@router.post("/tables/{table}/rematch", dependencies=HEAVY)
async def ask_for_or_accept_a_rematch(site: TheSite, login: Guest, live: TheTable) -> Snapshot:
    return snapshot(await site.tables.rematch(live, login), login.id)


@router.get("/invites/{code}")
async def look_at_an_invite(site: TheSite, login: Visitor, code: InviteCode) -> Snapshot:
    """`code` is the last part of an invite link."""
    return snapshot(await site.tables.find_by_code(code), login and login.id)


@router.post("/invites/{code}/seat")
async def take_a_seat(site: TheSite, login: Guest, code: InviteCode) -> Snapshot:
    """A login that already has a seat keeps it."""
    live = await site.tables.find_by_code(code)
    live.sit(login)
    return snapshot(live, login.id)


@router.post("/joins", status_code=201, dependencies=HEAVY)
async def join_another_nodes_table(site: TheSite, login: Guest, body: Invitation) -> Snapshot:
    """This node takes a seat elsewhere, keeping its own secrets and checking every step."""
    if not site.settings.is_private:
        # Otherwise any guest could make the host call any address.
        raise Refused(Code.NOT_ALLOWED, "Only a site that is private to its machine joins others.")
    invite, ledger = Invite.parse(body.invite), site.backend.ledger
    try:
        ledger.require_lasting()
        require_chain(ledger.chain, invite.chain_id, "The invite's table")
    except ParlourError as error:
        raise Refused(Code.NOT_ALLOWED, str(error)) from None
    place = Place(name=login.name, login=login.id, is_taken=True)
    plan = Plan(creator=login.id, invite=str(invite), places=[place], is_joined=True)
    return snapshot(await site.tables.add(plan), login.id)


def _place(site: Site, login: Login, rules: type[Rules], seat: NewSeat) -> Place:
    if seat.kind == "open":
        return Place()
    if seat.kind == "here":
        name = site.doorman.seat_name(seat.name or login.name, login)
        return Place(name=name, login=login.id, is_taken=True)
    levels = strategies(rules)
    level = seat.level or levels[0]
    if level not in levels:
        raise ParlourError(f"A bot's level is {listed(levels)}.")
    return Place(name=f"{level.title()} bot", bot=level, is_taken=True)
