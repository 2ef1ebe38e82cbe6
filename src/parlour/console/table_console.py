"""One table at the terminal, from its first move to its recorded result."""

import random
import time

from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from parlour.bots import load_bot
from parlour.chain.errors import ChainError
from parlour.console.display import HELP_WORDS, QUIT_WORDS, Display, TurnLost
from parlour.console.screens import screen_for
from parlour.console.screens.plain import SEAT_COLOURS
from parlour.console.story import clock_line, event_lines, help_panel
from parlour.console.terminal import InputEnded, Quit, Terminal
from parlour.errors import ParlourError
from parlour.games.rules import SecretRules, View
from parlour.node.autoplay import Autoplay
from parlour.node.guard import Guard
from parlour.node.hints import hint_for
from parlour.node.net.gathering import Gathering
from parlour.node.table import NotYourTurn, Table

_BOT_PAUSE = 0.6


class TableConsole:
    """A shared table's guard runs on its own thread; a local table's is called after each move."""

    def __init__(
        self,
        terminal: Terminal,
        table: Table,
        guard: Guard | None,
        rng: random.Random,
        gathering: Gathering | None = None,
    ) -> None:
        self._terminal, self._table, self._guard = terminal, table, guard
        self._rng, self._gathering, self._rules = rng, gathering, table.terms.game
        setup = table.setup
        self.screen = screen_for(self._rules, setup.names)
        self._display = Display(terminal, self.screen, lambda: clock_line(table))
        self._autoplay = Autoplay(table, lambda strategy: load_bot(self._rules, strategy, rng))
        players = table.transcript.head.game.players
        self._people = [seat for seat in setup.local if seat < players and not setup.bots[seat]]
        self._hands_over = issubclass(self._rules, SecretRules) and len(self._people) > 1
        self._at_keyboard: int | None = None
        self._shown = 0
        self._clock_logged_at: int | None = None

    def run(self) -> None:
        self._table.listeners.append(self._terminal.wake)
        with self._terminal.screen():
            while self._catch_up():
                # Asked first: a peer's step may make a bot due at any moment.
                if (seat := self._table.deciding) is not None:
                    self._decide(seat)
                elif self._gathering:
                    self._idle(1, until_news=True)
                else:
                    raise ChainError("The result could not be recorded.")
        self._display.leave_behind(self._open_view())

    def _catch_up(self) -> bool:
        """Whether the table is still open."""
        self._read_feed()
        if self._guard and not self._gathering:
            if not self._guard.is_instant and self._terminal.is_live:
                self._draw_waiting("Waiting for the chain…")
            self._guard.look()
        # Asked before the feed is read, so that no line is left unread at the end.
        is_open = self._table.outcome is None
        self._read_feed()
        if self._table.failure:
            raise self._table.failure
        return is_open

    def _decide(self, seat: int) -> None:
        if choice := self._autoplay.choice():
            self._idle(_BOT_PAUSE if self._terminal.is_live else 0)
            self._autoplay.play_if_still_due(*choice)
        elif self._table.deciding == seat:
            self._take_turn(seat)

    def _take_turn(self, seat: int) -> None:
        def has_news() -> bool:
            # Only now, so that opening the database does not delay the first prompt.
            self._table.save()
            found = self._read_feed()
            if self._table.deciding != seat:
                raise TurnLost
            return found

        if self._hands_over and self._at_keyboard != seat:
            self._hand_over(seat)
        view = self._table.view(seat)
        try:
            typed = self._display.ask_move(view, self._rng, has_news)
            self._table.save()
            if not self._obey(typed, seat) and (words := self.screen.expand(typed, view)):
                self._table.play(seat, words)
        except TurnLost:
            pass
        except ParlourError as error:
            if self._table.failure or isinstance(error, InputEnded):
                raise
            self._display.complain(error)

    def _obey(self, typed: str, seat: int) -> bool:
        """Carry out what was typed, if it is a command rather than a move."""
        word, _, rest = typed.partition(" ")
        match word.lower():
            case word if word in QUIT_WORDS:
                raise Quit
            case word if word in HELP_WORDS:
                self._display.show(help_panel(self._rules, bool(self._gathering)))
            case "resign":
                self._table.resign(seat)
            case "hint":
                self._display.show(self._hint(seat))
            case "say" if self._gathering:
                self._gathering.say(self._table.setup.names[seat], rest)
            case _:
                return False
        return True

    def _hint(self, seat: int) -> RenderableType:
        from parlour.console.advice import hint_panel

        return hint_panel(hint_for(self._table, seat))

    def _idle(self, seconds: float, until_news: bool = False) -> None:
        """Show the table while it is not a person's turn. At a terminal, commands still work."""
        if not self._terminal.is_live:
            self._log_clock()
            self._terminal.wait(seconds)
            return
        self._draw_waiting(self._waiting_for())
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            if not self._gathering:
                self._terminal.wait(left)
            elif line := self._terminal.read(left):
                self._obey_out_of_turn(line)
                return
            if until_news:
                return

    def _log_clock(self) -> None:
        """A log cannot show a clock that ticks, so it gets one line for each state."""
        n = self._table.transcript.head.n
        if n != self._clock_logged_at and (lines := clock_line(self._table)):
            self._clock_logged_at = n
            self._terminal.print(*lines)

    def _obey_out_of_turn(self, line: str) -> None:
        try:
            if not self._obey(line, (self._people or self._table.setup.local)[0]):
                raise NotYourTurn("It is not your turn; to chat, type 'say' and your words.")
        except ParlourError as error:
            self._display.complain(error)

    def _waiting_for(self) -> str:
        if self._table.is_decided:
            return "Waiting for the result to be recorded…"
        return f"Waiting for {self._table.setup.names[self._table.transcript.head.due_seat]}…"

    def _hand_over(self, seat: int) -> None:
        message = self.screen.by(seat, ", take the keyboard. The other player should look away.")
        self._display.show(
            Panel(
                message,
                title="Hand over",
                border_style=SEAT_COLOURS[seat],
                padding=(5, 2),
                width=80,
            )
        )
        self._at_keyboard = seat

    def _open_view(self) -> View:
        """All that may stay on the screen between turns."""
        return self._table.view(self._people[0] if len(self._people) == 1 else None)

    def _draw_waiting(self, what: str) -> None:
        prompt = Text("> " if self._gathering else "")
        self._display.draw(self.screen.panel(self._open_view()), Text(what, "dim"), prompt)

    def _read_feed(self) -> bool:
        events = self._table.feed[self._shown :]
        self._shown += len(events)
        self._display.note(*(line for event in events for line in event_lines(event, self.screen)))
        return bool(events)
