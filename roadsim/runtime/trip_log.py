"""The CSV trip log: a row for every trip, in the order in which they fell due.

Trips end in another order. So that memory does not grow with the run, each waits in a temporary
file, at the place that its id gives it.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.base.files import writing
from roadsim.compiled.records import Table, row_type
from roadsim.sim.trips import Outcome, Trip

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

HEADER: Final = "id,car,from_x,from_y,to_x,to_y,due_s,start_s,end_s,meters,outcome"
COLLECT_STEPS: Final = 200  # so that at the highest rate, the world forgets none in between
_ROW: Final = row_type(Trip)
_ROWS_AT_ONCE: Final = 10_000
_OUTCOMES: Final = [outcome.name.lower() for outcome in Outcome]


class TripLog:
    def __init__(self, path: Path, game: Game) -> None:
        self._path, self._game, world = path, game, game.world
        game.keeps_logs = True
        ended = world.take_ended_trips()
        known = np.append(ended["id"], world.open_trips()["id"])
        self._first_id = int(known.min(initial=world.trip_counts.due + 1))
        with self._spooling():
            self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._keep(ended)

    def collect(self) -> None:
        self._keep(self._game.world.take_ended_trips())

    def write(self) -> None:
        """With the open trips as they stand. If it fails, a former file stays whole."""
        self.collect()
        self._keep(self._game.world.open_trips())
        with self._spooling():
            self._spool.seek(0)
        with writing(self._path) as file:
            file.write(f"{HEADER}\n".encode())
            while chunk := self._spool.read(_ROWS_AT_ONCE * _ROW.itemsize):
                trips = np.frombuffer(chunk, _ROW)
                # The gaps are trips that ended before a resumed game was saved.
                file.write("".join(_lines(trips[trips["id"] > 0])).encode())

    def close(self) -> None:
        with suppress(OSError):
            self._spool.close()

    def _keep(self, trips: Table) -> None:
        with self._spooling():
            for row, trip_id in enumerate(trips["id"].tolist()):
                self._spool.seek((trip_id - self._first_id) * _ROW.itemsize)
                self._spool.write(trips[row : row + 1].tobytes())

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


def _lines(trips: Table) -> Iterator[str]:
    for row in zip(*(trips[name].tolist() for name in HEADER.split(",")), strict=True):
        trip_id, car, from_x, from_y, to_x, to_y, due_s, start_s, end_s, meters, outcome = row
        start = f"{start_s:z.2f}" if car else ""
        end = f"{end_s:z.2f},{meters:.1f}" if outcome > Outcome.UNDER_WAY else ","
        yield (
            f"{trip_id},{car or ''},{from_x},{from_y},{to_x},{to_y},{due_s:z.2f},{start},{end},"
            f"{_OUTCOMES[outcome]}\n"
        )
