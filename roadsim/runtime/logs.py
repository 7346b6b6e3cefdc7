"""The CSV logs: a row for every trip, or for every walk, in the order in which they fell due.

They end in another order. So that memory does not grow with the run, each waits in a temporary
file, at the place that its id gives it.
"""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.base.files import writing
from roadsim.city.settings import MAX_LINE_NAME, line_name
from roadsim.compiled.records import Table
from roadsim.sim.trips import Outcome

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

COLLECT_STEPS: Final = 1000  # so that at the highest rate, the world forgets none in between
_ROWS_AT_ONCE: Final = 10_000
_OUTCOMES: Final = np.array([outcome.name.lower() for outcome in Outcome])


def log_columns(rows: Table) -> dict[str, NDArray[Any]]:
    """Of rows of Trip or of Walk, as users see them. NaN is what has not happened yet."""
    who = "car" if "car" in (rows.dtype.names or ()) else "person"
    has_ended = rows["outcome"] > Outcome.UNDER_WAY
    columns = {
        **{name: rows[name] for name in ("id", who, "from_x", "from_y", "to_x", "to_y", "due_s")},
        "start_s": np.where(rows[who] > 0, rows["start_s"], np.nan),
        **{name: np.where(has_ended, rows[name], np.nan) for name in ("end_s", "meters")},
        "outcome": _OUTCOMES[rows["outcome"]],
    }
    if who == "person":
        codes, ridden = np.unique(rows["bus"], return_inverse=True)
        columns["wait_s"] = np.where(has_ended, rows["wait_s"], np.nan)
        columns["bus"] = np.array([line_name(code) for code in codes], f"U{MAX_LINE_NAME}")[ridden]
    return columns


class Logbook:
    """Takes from a game the trips and walks that end, and writes the logs that have a path."""

    def __init__(self, game: Game, trip_path: Path | None, walk_path: Path | None) -> None:
        self._game, world = game, game.world
        self._arrived = self._rode = 0
        game.keeps_logs = True
        self._trips = _Log(trip_path, world.trip_log(), world.trips_due) if trip_path else None
        self._walks = _Log(walk_path, world.walk_log(), world.walks_due) if walk_path else None

    @property
    def bus_share(self) -> float | None:
        """Of the walks that it has seen arrive."""
        return self._rode / self._arrived if self._arrived else None

    def collect(self) -> None:
        trips, walks = self._game.world.take_ended_trips(), self._game.world.take_ended_walks()
        self._keep(trips, walks)
        if len(walks):
            ridden = walks["bus"][walks["outcome"] == Outcome.ARRIVED]
            self._arrived += len(ridden)
            self._rode += int(np.count_nonzero(ridden))

    def write(self) -> None:
        """With those that are open as they stand. If one fails, a former file stays whole."""
        self.collect()
        self._keep(self._game.world.open_trips(), self._game.world.open_walks())
        for log in filter(None, (self._trips, self._walks)):
            log.write()

    def close(self) -> None:
        for log in filter(None, (self._trips, self._walks)):
            log.close()

    def _keep(self, trips: Table, walks: Table) -> None:
        for log, rows in ((self._trips, trips), (self._walks, walks)):
            if log:
                log.keep(rows)


class _Log:
    def __init__(self, path: Path, known: Table, newest_id: int) -> None:
        self._path, self._row = path, known.dtype
        self._first_id = int(known["id"].min(initial=newest_id + 1))
        with self._spooling():
            self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)

    def keep(self, rows: Table) -> None:
        with self._spooling():
            for row, own_id in enumerate(rows["id"].tolist()):
                self._spool.seek((own_id - self._first_id) * self._row.itemsize)
                self._spool.write(rows[row : row + 1].tobytes())

    def write(self) -> None:
        with self._spooling():
            self._spool.seek(0)
        with writing(self._path) as file:
            file.write(f"{','.join(log_columns(np.empty(0, self._row)))}\n".encode())
            while chunk := self._spool.read(_ROWS_AT_ONCE * self._row.itemsize):
                rows = np.frombuffer(chunk, self._row)
                # The gaps are those that ended before a resumed game was saved.
                cells = (_cells(*each) for each in log_columns(rows[rows["id"] > 0]).items())
                file.write(
                    "".join(f"{','.join(row)}\n" for row in zip(*cells, strict=True)).encode()
                )

    def close(self) -> None:
        with suppress(OSError):
            self._spool.close()

    @contextmanager
    def _spooling(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RoadsimError(
                f"cannot keep its rows in the temporary folder: {error.strerror}."
                " Make room there, or set TMPDIR to another.",
                self._path,
            ) from None


def _cells(name: str, column: NDArray[Any]) -> list[str]:
    """What has not happened yet is blank."""
    if column.dtype.kind == "f":
        places = 1 if name == "meters" else 2
        return ["" if math.isnan(each) else f"{each:z.{places}f}" for each in column.tolist()]
    return [str(each or "" if name in ("car", "person") else each) for each in column.tolist()]
