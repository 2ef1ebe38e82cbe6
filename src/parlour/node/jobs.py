"""Work that repeats in the background, and holds a thread only while it has something to do."""

import threading
from collections.abc import Callable


class Job:
    def __init__(self, work: Callable[[], float | None]) -> None:
        """`work` returns the seconds until it should run again, or None to wait for `wake`."""
        self._work: Callable[[], float | None] | None = work
        self._woken, self._lock = threading.Event(), threading.Lock()
        self._thread: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    def wake(self) -> None:
        with self._lock:
            self._woken.set()
            if self._work and not self._thread:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def stop(self, wait: float = 0) -> None:
        self._work, thread = None, self._thread
        self._woken.set()
        if wait and thread and thread is not threading.current_thread():
            thread.join(wait)

    def _run(self) -> None:
        while True:
            self._woken.clear()
            if (work := self._work) and (pause := work()) is not None:
                self._woken.wait(pause)
                continue
            with self._lock:
                if not (self._work and self._woken.is_set()):
                    self._thread = None
                    return
