"""The trips or walks that have ended, kept in bounded memory for whoever wants them."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.compiled.records import Table, new_rows, raw

RECENT_TRIPS: Final = 2000  # that are kept even once they are taken
MOST_KEPT: Final = 1_000_000


class History:
    def __init__(self, record: type) -> None:
        self._rows: Table = new_rows(record, 0)[:]
        self._count = self._untaken = 0

    def add(self, ended: Table) -> None:
        if self._count + len(ended) > len(self._rows):
            kept = self._last(max(self._untaken, RECENT_TRIPS))
            self._rows = np.zeros(len(kept) * 3 // 2 + len(ended), kept.dtype)
            self._count = len(kept)
            raw(self._rows)[: self._count] = raw(kept)
        raw(self._rows)[self._count :][: len(ended)] = raw(ended)
        self._count += len(ended)
        self._untaken = min(self._untaken + len(ended), MOST_KEPT)

    def follow(self, earlier: Table) -> None:
        """Put these before all that it holds, as if they had been added first."""
        since, self._rows, self._count = self.take(), self._rows[:0], 0
        self.add(earlier)
        self.add(since)

    @property
    def recent(self) -> Table:
        return self._last(RECENT_TRIPS)

    @property
    def untaken(self) -> Table:
        return self._last(self._untaken)

    def take(self) -> Table:
        ended, self._untaken = self.untaken, 0
        return ended

    def _last(self, count: int) -> Table:
        """These rows are never written again."""
        return self._rows[max(self._count - count, 0) : self._count]
