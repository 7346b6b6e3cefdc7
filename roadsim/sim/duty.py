"""What a police car has been told to do."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Final, NamedTuple

from roadsim.city.grid import Tile

BLOCKING_S: Final = 5.0  # from reaching a tile to standing across it, as a rule
SIGHT_TILES: Final = 4  # within which a car on its beat spots a speeder


class Task(IntEnum):
    """What a car does at its targets. Saves hold these numbers."""

    RESPOND = 0  # drives through them with the siren on, and parks at the last
    ATTEND = 1  # stays at the first until it is released
    BLOCK = 2
    PATROL = 3  # the next waypoint is the first
    POST = 4


@dataclass(frozen=True)
class Duty:
    targets: tuple[Tile, ...] = ()
    suspect: int = 0
    avoids: tuple[int, ...] = ()  # the ids of wrecks and roadblocks that it could not get past
    hails: int = 0  # that its suspect has ignored
    task: Task = Task.RESPOND
    is_there: bool = False  # at the place where it is to stay

    @property
    def idle(self) -> bool:
        return not self.targets and not self.suspect

    @property
    def has_beat(self) -> bool:
        return self.task in (Task.PATROL, Task.POST)

    @property
    def is_patrolling(self) -> bool:
        return self.task == Task.PATROL and not self.suspect

    @property
    def free(self) -> bool:
        """Whether it could take a call, and leave nothing undone."""
        return not self.suspect and (self.has_beat or not self.targets)

    def for_targets(self, targets: tuple[Tile, ...]) -> Duty:
        """Begun afresh, with those of its targets that are left."""
        if not targets or (self.task == Task.ATTEND and len(targets) < len(self.targets)):
            return Duty(targets, self.suspect)
        task = Task.POST if self.has_beat and len(set(targets)) == 1 else self.task
        targets = targets[:1] if task == Task.POST else targets
        return Duty(targets, self.suspect, task=task, is_there=task == Task.ATTEND)


class DrawnRoute(NamedTuple):
    tiles: list[Tile]
    eta_s: float
