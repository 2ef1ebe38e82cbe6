"""Standard input and output, for a person at a terminal or a script at a pipe."""

import codecs
import os
import re
import select
import sys
import termios
import tty
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, RenderableType
from rich.text import Text

from parlour.errors import ParlourError

MAX_LINE = 300
_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-9;]*[ -~]|O.)?")


class Quit(Exception):
    """The player asked to stop."""


class InputEnded(ParlourError):
    def __init__(self) -> None:
        super().__init__("The input ended before the game did.")


class Terminal:
    """Unlike `input`, it can be woken while it waits, and redraws what was half typed."""

    def __init__(self) -> None:
        self.console = Console(markup=False, highlight=False, emoji=False)
        self.is_live = (
            os.isatty(0) and self.console.is_terminal and not self.console.is_dumb_terminal
        )
        """Whether a person is watching, so that the screen may be redrawn and the play paced."""
        self._typed = ""
        self._lines: deque[str] = deque()
        self._has_ended = False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._woken, self._waker = os.pipe()
        os.set_blocking(self._waker, False)

    def print(self, *items: RenderableType, style: str = "") -> None:
        """Strings are shown as they are, never read as markup."""
        for item in items or [""]:
            is_line = isinstance(item, str | Text)
            self.console.print(item, style=style, soft_wrap=is_line and not self.is_live)

    def ask(self, prompt: str, default: str = "") -> str:
        self.prompt(Text(f"{prompt} [{default}] " if default else f"{prompt} ", style="bold"))
        with self._editing():
            while (line := self.read()) is None:
                pass
        return line or default

    def confirm(self, question: str) -> bool:
        """The end of the input means no."""
        with suppress(InputEnded):
            while (answer := self.ask(f"{question} (y/n)").lower()) not in (
                "y",
                "yes",
                "n",
                "no",
                "q",
            ):
                self.print("Please answer y or n.")
            return answer.startswith("y")
        return False

    def prompt(self, text: Text) -> None:
        self.console.print(text + Text(self._typed if self.is_live else ""), end="", soft_wrap=True)

    def read(self, timeout: float | None = None) -> str | None:
        """The next line; None if it is unfinished, the time ran out or `wake` was called."""
        if not self._lines and not self._has_ended and 0 in self._select([0], timeout):
            self._take(os.read(0, 4096))
        if not self._lines and not self._has_ended:
            return None
        line = self._lines.popleft().strip() if self._lines else None
        # A pipe's lines are echoed, so that the output reads like a session.
        self.print("" if self.is_live or line is None else _printable(line))
        if line is None:
            raise InputEnded
        return line

    def wait(self, timeout: float) -> None:
        """Like `read`, but leaves the input alone."""
        self._select([], timeout)

    def wake(self) -> None:
        """From any thread."""
        with suppress(BlockingIOError):
            os.write(self._waker, b".")

    @contextmanager
    def screen(self) -> Iterator[None]:
        """A screen for `draw` that leaves nothing, such as a fleet, in the scrollback."""
        if not self.is_live:
            yield
            return
        self.console.set_alt_screen(True)
        try:
            with self._editing():
                yield
        finally:
            self.console.set_alt_screen(False)

    def draw(self, page: RenderableType, prompt: Text) -> None:
        if not self.is_live:
            self.print(page)
            self.prompt(prompt)
            return
        with self.console.capture() as frame:
            self.console.print(page)
            self.prompt(prompt)
        # Overwriting line by line, rather than clearing first, does not flicker.
        lines = frame.get().split("\n")[-self.console.height :]
        sys.stdout.write("\x1b[H\x1b[K" + "\n\x1b[K".join(lines) + "\x1b[J")
        sys.stdout.flush()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        if not self.is_live:
            yield
            return
        before = termios.tcgetattr(0)
        tty.setcbreak(0, termios.TCSANOW)
        try:
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)

    def _select(self, sources: list[int], timeout: float | None) -> list[int]:
        ready, _, _ = select.select([*sources, self._woken], [], [], timeout)
        if self._woken in ready:
            os.read(self._woken, 4096)
        return ready

    def _take(self, data: bytes) -> None:
        if self._decoder is None:
            is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            self._decoder = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8-sig")(
                "replace"
            )
        text = self._decoder.decode(data)
        if not data:
            self._has_ended = True
            self._lines.extend([self._typed] if self._typed else [])
        elif self.is_live:
            for key in _ESCAPE_SEQUENCE.sub("", text):
                self._press(key)
        else:
            *lines, rest = (self._typed + text).split("\n")
            self._lines.extend(line[:MAX_LINE] for line in lines)
            self._typed = rest[:MAX_LINE]

    def _press(self, key: str) -> None:
        before = self._typed
        if key in "\r\n":
            self._lines.append(before)
            self._typed = ""
            return
        if key == "\x04" and not before:
            self._has_ended = True
        elif key in "\x7f\b":
            self._typed = before[:-1]
        elif key in "\x15\x17":
            self._typed = "" if key == "\x15" else before[: before.rstrip().rfind(" ") + 1]
        elif key.isprintable() and len(before) < MAX_LINE:
            self._typed += key
        erased = Text(before[len(self._typed) :]).cell_len
        sys.stdout.write("\b \b" * erased + self._typed[len(before) :])
        sys.stdout.flush()


def _printable(line: str) -> str:
    return "".join(character if character.isprintable() else " " for character in line)
