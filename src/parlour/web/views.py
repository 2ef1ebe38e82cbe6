"""The games' views as the API's schema describes them. They travel as plain JSON."""

from dataclasses import is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from pydantic import GetJsonSchemaHandler, TypeAdapter, create_model
from pydantic.json_schema import JsonSchemaValue

from parlour.games.battleship import BattleshipView
from parlour.games.blackjack import BlackjackView
from parlour.games.darts.game import DartsView
from parlour.games.pig import PigView
from parlour.games.rules import View


@cache
def _as_json(kind: Any) -> Any:
    """The type of what `json_view` makes of a `kind`: it names a named tuple's fields too."""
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


JsonView = Annotated[dict[str, Any], _AnyView]
