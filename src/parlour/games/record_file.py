"""Files of game records, read as people save them."""

import json
from collections.abc import Iterator
from typing import Any

from parlour import jsontext
from parlour.games.record import BadRecord

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_UNREADABLE = 200


def read_records(content: bytes) -> Iterator[object | BadRecord]:
    """Each JSON value in a file, or the fault in its place: one a line, or spread over many."""
    text = _decode(content)
    decoder = jsontext.Decoder(_with_lower_case_keys)
    start, faults = _skip_space(text, 0), 0
    if start == len(text):
        raise BadRecord("The file holds no record.")
    while start < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except ValueError as error:
            faults += 1
            if faults > MAX_UNREADABLE:
                raise BadRecord(
                    f"Over {MAX_UNREADABLE} records are not JSON; the rest is unread."
                ) from None
            value, end = _unreadable(text, start, error), _next_record(text, start)
        yield value
        start = _skip_space(text, end)


def _with_lower_case_keys(data: dict[str, Any]) -> dict[str, Any]:
    """Where a key is given in two cases, the one that Parlour writes counts."""
    lowered = {key.lower(): value for key, value in data.items()}
    return {key: data.get(key, value) for key, value in lowered.items()}


def _decode(content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise BadRecord(f"The file is larger than {MAX_FILE_BYTES // 2**20} MB.")
    try:
        # Files joined end to end keep a byte order mark at the start of each.
        return content.decode(json.detect_encoding(content)).replace("\ufeff", "")
    except UnicodeDecodeError as error:
        raise BadRecord(f"The file is not UTF-8 or UTF-16 text at byte {error.start}.") from None


def _unreadable(text: str, start: int, error: Exception) -> BadRecord:
    line = text.count("\n", 0, start) + 1
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        where = f"line {error.lineno}, column {error.colno}"
        return BadRecord(f"The record at line {line} is not valid JSON ({cause} at {where}).")
    if isinstance(error, jsontext.TooDeep):
        return BadRecord(f"The record at line {line} is nested over {jsontext.MAX_DEPTH} deep.")
    return BadRecord(f"The record at line {line} holds a number that is too long.")


def _next_record(text: str, start: int) -> int:
    """Where to read on after a broken record, whether it fills one line or is pretty-printed."""
    line_end = text.find("\n", start)
    if line_end >= 0 and text[start:line_end].strip() in ("{", "["):
        line_end = text.find("\n{", start)
    return len(text) if line_end < 0 else line_end


def _skip_space(text: str, index: int) -> int:
    while index < len(text) and text[index].isspace():
        index += 1
    return index
