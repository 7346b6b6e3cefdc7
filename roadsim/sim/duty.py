"""What a police car has been told to do."""

from __future__ import annotations

from dataclasses import dataclass

from roadsim.mapfile.grid import Tile


@dataclass(frozen=True)
class Duty:
    targets: tuple[Tile, ...] = ()
    suspect: int = 0
    avoids: tuple[int, ...] = ()  # the ids of wrecks that it could not get past
    hails: int = 0  # that its suspect has ignored

    @property
    def free(self) -> bool:
        return not self.targets and not self.suspect
