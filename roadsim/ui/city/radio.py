"""Turns what the player wants into orders: decides which cars go, and says when none can."""

from __future__ import annotations

from itertools import compress
from typing import TYPE_CHECKING, Final

from roadsim.errors import RoadsimError
from roadsim.mapfile.grid import Tile, tile_at
from roadsim.sim.limits import MAX_CARS
from roadsim.sim.orders import Chase, Goto, Nuke, SetTraffic, Stop, Then

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_TRAFFIC_CHANGE: Final = 0.2
_LEAST_TRAFFIC_CHANGE: Final = 5


class Radio:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self.last_sent: int | None = None

    def send(self, tile: Tile, queue: bool = False) -> None:
        screen = self._screen
        adds_to_last = (
            queue and not screen.selection.cars and self.last_sent in screen.world.police_ids
        )
        cars = [self.last_sent] if adds_to_last and self.last_sent else self._cars_for(tile)
        self._give([(Then if queue else Goto)(car, tile) for car in cars], tile)

    def chase(self, suspect: int) -> None:
        car = self._screen.world.car(suspect)
        if car is not None:
            tile = tile_at(car.x, car.y)
            self._give([Chase(police, suspect) for police in self._cars_for(tile)], tile)

    def stop(self) -> None:
        """Stop the selected cars, or with none selected, every car that is on its way."""
        world = self._screen.world
        cars = self._screen.selection.cars or world.police_ids
        self._screen.order(*(Stop(car) for car in cars if not world.duty(car).free))

    def nuke(self, car: int) -> None:
        self._screen.order(Nuke(car))

    def change_traffic(self, direction: int) -> None:
        screen = self._screen
        now = screen.world.civilians_wanted
        change = max(_LEAST_TRAFFIC_CHANGE, round(now * _TRAFFIC_CHANGE))
        wanted = max(0, min(MAX_CARS, now + direction * change))
        screen.order(SetTraffic(wanted))
        screen.window.notify(f"Traffic: {screen.world.civilians_wanted:,} cars", topic="traffic")

    def _cars_for(self, tile: Tile) -> list[int]:
        world = self._screen.world
        if selected := self._screen.selection.cars:
            return selected
        if not world.police_ids:
            raise RoadsimError("There is no police car to send.")
        nearest = world.nearest_police(tile) or world.nearest_police(tile, free_only=False)
        return [nearest] if nearest else []

    def _give(self, orders: list[Goto | Then | Chase], tile: Tile) -> None:
        screen = self._screen
        going = [order.car for order in compress(orders, screen.order(*orders))]
        screen.markers.acknowledge(tile, accepted=bool(going))
        if not going:
            raise RoadsimError("No route: no road leads there.")
        self.last_sent = going[0]
        screen.side_panel.reveal_card(screen.roster.number_of(going[0]) or 1)
        screen.window.sounds.click()
