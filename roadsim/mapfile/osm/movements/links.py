"""The drives that a set of links allows. Nobody turns back."""

from __future__ import annotations

import heapq
import math
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

Trail = tuple[int, ...]  # of links


class Drive(NamedTuple):
    tiles: float  # its length, from the middle of one link to that of another
    trail: Trail


@dataclass(frozen=True)
class Links:
    tiles: list[float]  # by link: its length
    onward: list[list[int]]  # by link
    banned: frozenset[Trail] = field(default_factory=frozenset)

    def drives(
        self, start: int, stops: Container[int] = (), most_tiles: float = math.inf
    ) -> Iterator[Drive]:
        """The shortest to each link. None goes on past a stop."""
        frontier: list[tuple[float, Trail, Trail]] = [(0.0, (start,), self._begun((start,)))]
        seen = set()
        while frontier:
            so_far, trail, begun = heapq.heappop(frontier)
            if (state := (last := trail[-1], begun)) in seen or so_far > most_tiles:
                continue
            seen.add(state)
            if len(trail) > 1:
                yield Drive(so_far, trail)
                if last in stops:
                    continue
            for link in self.onward[last]:
                tail = (*begun, link)
                if not (begun and any(tail[at:] in self.banned for at in range(len(begun)))):
                    further = so_far + (self.tiles[last] + self.tiles[link]) / 2
                    heapq.heappush(frontier, (further, (*trail, link), self._begun(tail)))

    def _begun(self, tail: Trail) -> Trail:
        """Its longest ending with which a banned trail begins."""
        while tail and tail not in self._beginnings:
            tail = tail[1:]
        return tail

    @cached_property
    def _beginnings(self) -> set[Trail]:
        return {trail[:length] for trail in self.banned for length in range(1, len(trail))}
