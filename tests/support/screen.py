"""A command in a real terminal of 80 by 24."""

import fcntl
import os
import pty
import select
import shlex
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress

import pyte

from tests.support.console import BIN, TIMEOUT


class Screen:
    def __init__(self, command, **env):
        self.keyboard, self.side = pty.openpty()
        fcntl.ioctl(self.side, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        unset = ("COLUMNS", "LINES", "NO_COLOR")
        inherited = {name: value for name, value in os.environ.items() if name not in unset}
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *shlex.split(command)],
            stdin=self.side,
            stdout=self.side,
            stderr=self.side,
            env=inherited | {"TERM": "xterm-256color", "PATH": path, "HISTFILE": ""} | env,
        )
        self.raw = b""
        self._screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.side)

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def after(self, keys, awaited, is_scrolled=False):
        """The screen's lines once these keys have brought up that text."""
        self.type(keys)
        give_up = time.monotonic() + TIMEOUT
        while awaited not in (self.raw.decode(errors="ignore") if is_scrolled else self._text()):
            assert time.monotonic() < give_up, self._text()
            self._read(1)
        while self._read(0.05):
            pass
        return [line.rstrip() for line in self._text().rstrip().splitlines()]

    def colour_at(self, row, column):
        return self._screen.buffer[row][column].fg

    def _text(self):
        return "\n".join(self._screen.display)

    def _read(self, seconds):
        if not select.select([self.keyboard], [], [], seconds)[0]:
            return False
        self.raw += (chunk := os.read(self.keyboard, 65536))
        # pyte has no second screen to switch to, so it is given a cleared one.
        self._stream.feed(chunk.replace(b"\x1b[?1049l", b"\x1b[2J\x1b[H"))
        return True
