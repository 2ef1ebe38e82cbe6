"""JSON from outside, with a limit on nesting.

Python's recursion limit is no guard: Ethereum libraries raise it so far that deeply nested JSON
would overflow the real stack and crash the process.
"""

import json
import json.scanner
from collections.abc import Callable
from typing import Any

MAX_DEPTH = 32


class TooDeep(ValueError):
    pass


class Decoder(json.JSONDecoder):
    parse_object: Callable[..., Any]
    parse_array: Callable[..., Any]

    def __init__(self, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> None:
        super().__init__(object_hook=object_hook)
        self._depth = 0
        self.parse_object = self._counted(self.parse_object)
        self.parse_array = self._counted(self.parse_array)
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def _counted(self, parse: Callable[..., Any]) -> Callable[..., Any]:
        def parse_one_level_down(*arguments: Any) -> Any:
            self._depth += 1
            try:
                if self._depth > MAX_DEPTH:
                    raise TooDeep
                return parse(*arguments)
            finally:
                self._depth -= 1

        return parse_one_level_down


def loads(text: str | bytes) -> Any:
    """Like `json.loads`. Every fault is a ValueError."""
    return json.loads(text, cls=Decoder)
