"""A table's feed as the API tells it. Every view here is an onlooker's."""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from parlour.games.rules import View
from parlour.node import feed
from parlour.table.fields import to_hex
from parlour.web.views import JsonView as JsonView


class Played(BaseModel):
    type: Literal["played"] = "played"
    step: int
    seat: int | None
    """Null for chance."""
    words: str
    view: JsonView
    """What an onlooker sees afterwards."""


class Posted(BaseModel):
    type: Literal["posted"] = "posted"
    function: str
    transaction: str
    gas: int


class Notice(BaseModel):
    type: Literal["notice"] = "notice"
    text: str


class Said(BaseModel):
    type: Literal["said"] = "said"
    name: str
    text: str


Event = Annotated[Played | Posted | Notice | Said, Field(discriminator="type")]


def told(event: feed.Event, names: Sequence[str]) -> Iterator[Event]:
    match event:
        case feed.Played():
            yield from played(event, names)
        case feed.Posted(function, receipt):
            yield Posted(
                function=function, transaction=to_hex(receipt.transaction), gas=receipt.gas
            )
        case feed.Notice(text):
            yield Notice(text=text)
        case feed.Said(name, text):
            yield Said(name=name, text=text)


def played(event: feed.Played, names: Sequence[str]) -> Iterator[Played]:
    """One event for each outcome of a draw, so that cards and darts arrive one at a time."""
    *earlier, last = event.words
    step = event.step.state.n
    if earlier:
        game = event.step.before.game.copy()
        for words in earlier:
            game.play(game.parse(words))
            yield Played(step=step, seat=None, words=words, view=json_view(game.view(), names))
    yield Played(step=step, seat=event.seat, words=last, view=json_view(event.after, names))


def json_view(view: View, names: Sequence[str] = ()) -> JsonView:
    """Given the players' names, it has the view's own description too, if there is one."""
    fields = {name: _plain(value) for name, value in vars(view).items()}
    if names and (description := view.describe(names)):
        fields["description"] = _plain(description)
    return fields


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, bytes):
        return to_hex(value)
    if is_dataclass(value):
        value = vars(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {str(name): _plain(each) for name, each in value.items()}
    return [_plain(each) for each in (sorted(value) if isinstance(value, frozenset) else value)]
