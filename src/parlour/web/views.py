"""The games' views as the API's schema describes them. They travel as plain JSON."""

from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import orjson
from pydantic import GetJsonSchemaHandler, PlainSerializer, TypeAdapter, create_model
from pydantic.json_schema import JsonSchemaValue

from parlour.games.battleship import BattleshipView
from parlour.games.blackjack import BlackjackView
from parlour.games.darts.game import DartsView
from parlour.games.pig import PigView
from parlour.games.rules import View
from parlour.table.fields import to_hex


def as_text(message: object) -> str:
    """The JSON of a view, or of dataclasses that hold views."""
    return orjson.dumps(message, _plain, orjson.OPT_NON_STR_KEYS).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes | bytearray):
        return to_hex(bytes(value))
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value._asdict() if hasattr(value, "_asdict") else list(value)


@cache
def _as_json(kind: Any) -> Any:
    """The type of what `as_text` makes of a `kind`: it names a named tuple's fields too."""
    origin, parts = get_origin(kind), get_args(kind)
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        fields: Any = {name: (_as_json(each), ...) for name, each in get_type_hints(kind).items()}
        return create_model(getattr(kind, "__name__", ""), **fields)
    if origin in (tuple, frozenset):
        return list[_as_json(parts[0])]  # type: ignore[misc]
    if origin is UnionType:
        return reduce(or_, map(_as_json, parts))
    return kind


class _AnyView:
    """Only the schema is typed, so that a move pays for no validation."""

    @staticmethod
    def __get_pydantic_json_schema__(_: Any, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        views = _as_json(PigView | DartsView | BattleshipView | BlackjackView | View)
        return handler(TypeAdapter(views).core_schema)


JsonView = Annotated[
    dict[str, Any], PlainSerializer(lambda fields: orjson.loads(as_text(fields))), _AnyView
]
