"""Reading the command line's values."""

from collections.abc import Sequence
from zlib import crc32

from parlour import jsontext
from parlour.errors import ParlourError, quoted
from parlour.node.setup import MAX_NAME, Player, checked_name, plain_text

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_options(pairs: Sequence[str]) -> dict[str, object]:
    """`KEY=VALUE` pairs. A value is a number, true or false, or numbers with commas between."""
    options: dict[str, object] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise ParlourError(f"An option is written KEY=VALUE, not {quoted(pair)}.")
        options[key.strip().lower().replace("-", "_")] = _value(text.strip().lower())
    return options


def parse_seat(text: str) -> Player:
    """`NAME`, `bot` or `bot:STRATEGY`."""
    word, _, strategy = text.strip().partition(":")
    if word.lower() == "bot":
        return Player(_own_name(strategy) if ":" in strategy else "Bot", strategy or "best")
    return Player(checked_name(text))


def _own_name(path: str) -> str:
    """A user's own bot goes by its `module:function`. Cut short, it still differs from others."""
    name = plain_text(path, MAX_NAME + 1)
    if len(name) <= MAX_NAME:
        return name
    stem = plain_text(path.rpartition(".")[2], MAX_NAME - 5)
    return f"{stem}~{crc32(ascii(path).encode()) % 16**4:04x}"


def _value(text: str) -> object:
    if text in _FLAGS:
        return _FLAGS[text]
    try:
        return jsontext.loads(f"[{text.strip('[]')}]" if "," in text else text)
    except ValueError:
        return text
