"""Threads for a worker, which has only one.

Each is a task whose stack WebAssembly puts aside while it waits, so blocking code runs as it is.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from pyodide.ffi import run_sync

_SLICE_SECONDS = 0.2
_gave_way_at = 0.0


class Event(asyncio.Event):
    def wait(self, timeout: float | None = None) -> bool:  # type: ignore[override]
        with suppress(TimeoutError):
            run_sync(asyncio.wait_for(super().wait(), timeout))
        return self.is_set()


class RLock:
    def __init__(self) -> None:
        self._owners: list[object] = []
        self._freed = Event()

    def __enter__(self) -> None:
        task = asyncio.current_task()
        while self._owners and self._owners[0] is not task:
            self._freed.clear()
            self._freed.wait()
        self._owners.append(task)

    def __exit__(self, *_: object) -> None:
        self._owners.pop()
        if not self._owners:
            self._freed.set()


class Thread:
    def __init__(self, target: Callable[[], object], daemon: bool = True) -> None:
        self._target = target

    def start(self) -> None:
        self._task = asyncio.ensure_future(self._run())

    def join(self, timeout: float | None = None) -> None:
        run_sync(asyncio.wait([self._task], timeout=timeout))

    async def _run(self) -> None:
        self._target()


def give_way() -> None:
    """Nothing interrupts a task, so long work calls this, or no table would be guarded."""
    global _gave_way_at
    if time.monotonic() - _gave_way_at > _SLICE_SECONDS:
        time.sleep(0)
        _gave_way_at = time.monotonic()


def install() -> None:
    vars(threading).update(Event=Event, Lock=RLock, RLock=RLock, Thread=Thread)
