"""JSON from outside, with a limit on nesting.

Python's recursion limit is no guard: Ethereum libraries raise it so far that deeply nested JSON
would overflow the real stack and crash the process.
"""

import json
import json.scanner
import math
from collections.abc import Callable
from typing import Any

MAX_DEPTH = 32


class TooDeep(ValueError):
    pass


class TooMany(ValueError):
    pass


class Decoder(json.JSONDecoder):
    parse_object: Callable[..., Any]
    parse_array: Callable[..., Any]

    def __init__(
        self,
        object_hook: Callable[[dict[str, Any]], Any] | None = None,
        most_values: float = math.inf,
        longest_text: float = math.inf,
    ) -> None:
        super().__init__(object_hook=object_hook)
        self._depth, self._values_left = 0, most_values
        self._longest_text = longest_text
        self.parse_object = self._counted(self.parse_object, scanner_at=2)
        self.parse_array = self._counted(self.parse_array, scanner_at=1)
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]

    def _counted(self, parse: Callable[..., Any], scanner_at: int) -> Callable[..., Any]:
        def parse_one_level_down(*arguments: Any) -> Any:
            def scan_one_more(text: str, index: int) -> Any:
                self._values_left -= 1
                value, end = arguments[scanner_at](text, index)
                if self._values_left < 0 or (
                    type(value) is str and len(value) > self._longest_text
                ):
                    raise TooMany
                return value, end

            self._depth += 1
            try:
                if self._depth > MAX_DEPTH:
                    raise TooDeep
                return parse(*arguments[:scanner_at], scan_one_more, *arguments[scanner_at + 1 :])
            finally:
                self._depth -= 1

        return parse_one_level_down


def loads(text: str | bytes) -> Any:
    """Like `json.loads`. Every fault is a ValueError."""
    return json.loads(text, cls=Decoder)
