"""Asks for a real town, by its name or its file, imports it in another process, and opens it."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Final, TypeVar

from arcade import key

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable
from roadsim.mapfile.osm import Progress
from roadsim.mapfile.syntax.problems import problems_of
from roadsim.runtime.live.background import Background
from roadsim.ui import real_towns
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.questions import Prompt
from roadsim.ui.kit.screen import Host

if TYPE_CHECKING:
    from roadsim.mapfile.osm.data.download import Match

T = TypeVar("T")

_SIZE: Final = (620, 480)
_TITLE: Final = "Import a real town"
_LONGEST_NAME: Final = 80
_ROWS: Final = 5
_USUAL_S: Final = 30.0
_IDLE_S: Final = 0.1  # between frames, left to the import


class Importing(Prompt):
    pauses = True

    def __init__(self, window: Host, data: Path | None = None) -> None:
        super().__init__(window, _TITLE, "", _LONGEST_NAME, self._search)
        self.work: Background | None = None  # its own, so that it can be ended at any time
        self._scratch = TemporaryDirectory(prefix="roadsim-", ignore_cleanup_errors=True)
        self._note = Path(self._scratch.name, "progress")
        self._files: list[Path] = []
        self._matches: list[Match] = []
        self._first_row = self._began_s = 0.0
        self._subject = self._trouble = ""
        window.background.submit(real_towns.files_here, lambda at: self._files.extend(at.result()))
        if data:
            self._read(data)

    def collect(self) -> None:
        for then in list(self.work.collect()) if self.work else ():
            then()

    def update(self, dt_s: float) -> None:
        if self.work:
            self.work.wait(_IDLE_S)

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()

    def on_key(self, symbol: int, modifiers: int) -> None:
        if self.work and symbol == key.ESCAPE:
            self._stop()
        elif self._matches and symbol in (key.ENTER, key.NUM_ENTER):
            self._fetch(self._matches[0])
        elif not self.work:
            self._matches = [] if symbol in (key.BACKSPACE, key.DELETE) else self._matches
            super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        if not self.work and text.isprintable():
            self._matches = []
            super().on_text(text)

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        self._first_row = clamp(self._first_row - amount, 0, max(0, len(self._files) - _ROWS))

    def draw(self, canvas: Canvas) -> None:
        foot, room = widgets.dialog(canvas, *_SIZE, _TITLE).cut_bottom(34, gap=12)
        back, credit = foot.cut_right(120, gap=12)
        words = "Data © OpenStreetMap contributors. A search is sent to its servers."
        canvas.text(words, credit.x, credit.center[1], theme.SMALL, theme.FAINT, width=credit.w)
        if self.work:
            widgets.button(canvas, back, "Cancel", self._stop, "Esc")
            self._draw_progress(canvas, room.centered(room.w, 120))
            return
        widgets.button(canvas, back, "Back", self.window.pop, "Esc")
        top, room = room.cut_top(18, gap=6)
        widgets.heading(canvas, "Type a place, such as Kotka, Finland", top)
        row, room = room.cut_top(38, gap=8)
        button, field = row.cut_right(130, gap=8)
        self._draw_body(canvas, field)
        widgets.button(canvas, button, "Search", partial(self._answer, ""), "Enter", primary=True)
        trouble, room = room.cut_top(54, gap=6)
        with canvas.clipped(trouble):
            canvas.paragraph(self._trouble, trouble, theme.SMALL, theme.DANGER)
        self._draw_choices(canvas, room)

    def _draw_choices(self, canvas: Canvas, room: Rect) -> None:
        top, room = room.cut_top(18, gap=6)
        rows: list[tuple[str, Action]] = [(str(m), partial(self._fetch, m)) for m in self._matches]
        widgets.heading(canvas, "Found: choose one" if rows else "Or choose a file", top)
        files = self._files[round(self._first_row) :]
        rows = rows or [(printable(path.name), partial(self._read, path)) for path in files]
        for (words, action), rect in zip(rows, room.rows(_ROWS, gap=4), strict=False):
            color = theme.ACCENT if widgets.card(canvas, rect, action, words) else theme.TEXT
            canvas.text(words, rect.x + 14, rect.center[1], color=color, width=rect.w - 28)
        if not rows:
            words = "The current folder has no .osm or .pbf file. You can drop one on this window."
            canvas.paragraph(words, room, theme.SMALL, theme.MUTED)

    def _draw_progress(self, canvas: Canvas, room: Rect) -> None:
        x, doing = room.center[0], "Starting"
        with suppress(OSError):
            doing = self._note.read_text("utf-8", "replace") or doing
        canvas.text(
            self._subject, x, room.y + 10, theme.BOLD.sized(16), align="center", width=room.w
        )
        canvas.text(doing, x, room.y + 40, color=theme.MUTED, align="center", width=room.w)
        waited_s = self.window.time_s - self._began_s
        widgets.progress_road(canvas, room.cut_bottom(40)[0], waited_s, _USUAL_S)

    def _answer(self, label: str) -> None:
        self._search(self._words.strip())

    def _search(self, name: str) -> None:
        def list_them(matches: list[Match]) -> None:
            self._matches = matches

        if name:
            self._begin(name, partial(real_towns.search, name), list_them)

    def _fetch(self, match: Match) -> None:
        self._begin(str(match), partial(real_towns.fetch, match), self._open)

    def _read(self, data: Path) -> None:
        self._begin(printable(data.name), partial(real_towns.read, data.absolute()), self._open)

    def _begin(self, subject: str, job: Callable[[Progress], T], then: Callable[[T], None]) -> None:
        def hear(outcome: Future[T]) -> None:
            self._stop()
            try:
                then(outcome.result())
            except RoadsimError as error:
                self._trouble = problems_of(error)[0].short_headline

        self._note.write_bytes(b"")
        self._subject, self._trouble, self._matches = subject, "", []
        self.work, self._began_s = Background(), self.window.time_s
        tell = partial(self._note.write_text, encoding="utf-8", errors="replace")
        self.work.submit(partial(self.work.elsewhere, job, tell), hear)

    def _stop(self) -> None:
        if work := self.work:
            self.work = None
            work.close()

    def _open(self, town: real_towns.Imported) -> None:
        self.window.pop()
        self.window.play(town.path)
        self.window.notify(town.news, theme.GOOD, "import")
