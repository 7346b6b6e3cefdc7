"""The police cars that take the player's orders, and the one car being looked at."""

from __future__ import annotations

from collections.abc import Iterable

from roadsim.sim.world import World


class Selection:
    def __init__(self) -> None:
        self.cars: list[int] = []
        self.inspected: int | None = None

    def choose(self, cars: Iterable[int], adding: bool = False) -> None:
        self.cars = list(dict.fromkeys([*(self.cars if adding else ()), *cars]))
        self.inspected = None

    def pick(self, car: int, adding: bool) -> None:
        """One car alone. When adding, a car that is already selected is taken out instead."""
        if adding and car in self.cars:
            self.choose([other for other in self.cars if other != car])
        else:
            self.choose([car], adding)

    def clear(self) -> None:
        self.choose([])

    @property
    def focus(self) -> int | None:
        """The car that "this car" means."""
        return self.inspected or next(iter(self.cars), None)

    def forget_the_gone(self, world: World) -> None:
        if self.cars:
            living = set(world.police_ids)
            self.cars = [car for car in self.cars if car in living]
        if self.inspected and world.car(self.inspected) is None:
            self.inspected = None
