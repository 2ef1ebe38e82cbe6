"""Rate limits, kept for each of many callers."""

from collections import OrderedDict

from parlour.node.net.wire import Allowance
from parlour.web.errors import ApiError, Code

_REMEMBERED_CALLERS = 1000


class Throttle:
    def __init__(self, a_minute: int, what: str) -> None:
        self._a_minute, self._burst, self._what = a_minute, max(1, a_minute // 4), what
        self._allowances: OrderedDict[str, Allowance] = OrderedDict()

    def take(self, caller: str) -> None:
        allowance = self._allowances.pop(caller, None) or Allowance(
            self._burst, self._a_minute / 60
        )
        self._allowances[caller] = allowance
        if len(self._allowances) > _REMEMBERED_CALLERS:
            self._allowances.popitem(last=False)
        if not allowance.take():
            raise ApiError(
                Code.TOO_FAST,
                f"Too many {self._what}: the limit is {self._burst:,} at once, "
                f"then {self._a_minute:,} a minute.",
            )
