"""Every refusal that the API gives: a stable code, and a sentence for people."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from pydantic import BaseModel
from starlette.responses import Response

from parlour.chain.errors import ChainError, NoFunds
from parlour.errors import BadOption, MalformedMove, ParlourError, Refusal, quoted
from parlour.files import StorageError
from parlour.node.net.lobby import TableFull
from parlour.node.node import NoSuchGame
from parlour.node.snapshot import NoHint
from parlour.store.secrets import SeatInUse
from parlour.table.seat import NotYourTurn, StaleMove, TooLate


class Code(StrEnum):
    BAD_REQUEST = "bad_request"
    BAD_OPTION = "bad_option"
    MALFORMED_MOVE = "malformed_move"
    LOGIN_NEEDED = "login_needed"
    BAD_SIGNATURE = "bad_signature"
    WRONG_ORIGIN = "wrong_origin"
    NOT_YOUR_SEAT = "not_your_seat"
    NOT_ALLOWED = "not_allowed"
    NOT_FOUND = "not_found"
    WRONG_METHOD = "wrong_method"
    NAME_TAKEN = "name_taken"
    TABLE_FULL = "table_full"
    NOT_NOW = "not_now"
    NOT_YOUR_TURN = "not_your_turn"
    STALE_MOVE = "stale_move"
    ILLEGAL_MOVE = "illegal_move"
    NO_HINT = "no_hint"
    TOO_LARGE = "too_large"
    WRONG_HOST = "wrong_host"
    TOO_FAST = "too_fast"
    TOO_MANY = "too_many"
    OVER_BUDGET = "over_budget"
    UNAVAILABLE = "unavailable"


_STATUSES = {
    400: (Code.BAD_REQUEST, Code.BAD_OPTION, Code.MALFORMED_MOVE),
    401: (Code.LOGIN_NEEDED, Code.BAD_SIGNATURE),
    403: (Code.WRONG_ORIGIN, Code.NOT_YOUR_SEAT, Code.NOT_ALLOWED),
    404: (Code.NOT_FOUND,),
    405: (Code.WRONG_METHOD,),
    409: (
        Code.NAME_TAKEN,
        Code.TABLE_FULL,
        Code.NOT_NOW,
        Code.NOT_YOUR_TURN,
        Code.STALE_MOVE,
        Code.ILLEGAL_MOVE,
        Code.NO_HINT,
    ),
    413: (Code.TOO_LARGE,),
    421: (Code.WRONG_HOST,),
    429: (Code.TOO_FAST, Code.TOO_MANY, Code.OVER_BUDGET),
    503: (Code.UNAVAILABLE,),
}
STATUS = {code: status for status, codes in _STATUSES.items() for code in codes}

_CODES: tuple[tuple[type[ParlourError], Code], ...] = (
    (BadOption, Code.BAD_OPTION),
    (MalformedMove, Code.MALFORMED_MOVE),
    (NotYourTurn, Code.NOT_YOUR_TURN),
    (StaleMove, Code.STALE_MOVE),
    (TooLate, Code.NOT_NOW),
    (TableFull, Code.TABLE_FULL),
    (NoSuchGame, Code.NOT_FOUND),
    (Refusal, Code.ILLEGAL_MOVE),
    (NoHint, Code.NO_HINT),
    (NoFunds, Code.OVER_BUDGET),
    (ChainError, Code.UNAVAILABLE),
    (SeatInUse, Code.UNAVAILABLE),
)

_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is no field of this request",
    "json_invalid": "is not JSON",
    "literal_error": "must be {expected}",
    "string_too_short": "is empty",
    "string_too_long": "is too long",
    "too_short": "needs at least {min_length}",
    "too_long": "takes at most {max_length}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "less_than": "must be under {lt}",
}


class ApiError(ParlourError):
    def __init__(self, code: Code, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code


class Problem(BaseModel):
    code: Code
    message: str

    @classmethod
    def of(cls, error: ParlourError) -> "Problem":
        if isinstance(error, ApiError):
            return cls(code=error.code, message=str(error))
        if isinstance(error, StorageError):
            # Its own words name the host's files.
            return cls(code=Code.UNAVAILABLE, message="The host's storage failed; try again soon.")
        code = next((code for kind, code in _CODES if isinstance(error, kind)), Code.BAD_REQUEST)
        return cls(code=code, message=str(error))

    def response(self) -> Response:
        return Response(self.model_dump_json(), STATUS[self.code], media_type="application/json")


def invalid(faults: Sequence[Any]) -> ApiError:
    """The refusal for the first of pydantic's faults, in our own words."""
    fault = faults[0]
    where = [part for part in fault["loc"] if isinstance(part, str)]
    if where[:1] == ["path"] or where in (["query", "game"], ["query", "player"]):
        thing = {"code": "invite", "record": "finished game"}.get(where[1], where[1])
        return ApiError(Code.BAD_REQUEST, f"There is no such {thing}; is the link complete?")
    names = [part for part in where if part not in ("body", "query")]
    # Below an option come the names of the types that it could have had.
    what = quoted(names[:2][-1], 60) if names else "The request"
    wrong = _FAULTS.get(fault["type"], "is not of the form that /openapi.json gives")
    return ApiError(Code.BAD_REQUEST, f"{what} {wrong.format_map(fault.get('ctx', {}))}.")
