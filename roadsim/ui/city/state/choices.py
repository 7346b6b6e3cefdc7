"""What the player has chosen and switched on. None of it is part of the world."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Final

from roadsim.art.color.daylight import Daylight, daylight_at
from roadsim.city.grid import HOUSES, TILE_M, Tile
from roadsim.city.settings import BarrierKind, CrossingKind, Settings
from roadsim.runtime.live.pace import SPEEDS
from roadsim.sim.frame import Frame
from roadsim.sim.limits import MAX_WAYPOINTS
from roadsim.ui.city.state.commands import (
    ChooseBarrier,
    ChooseBuilding,
    ChooseBus,
    ChooseCrossing,
    ChooseLimit,
    ChooseStage,
    ChooseZone,
    Deploy,
    Fire,
    Inspect,
    Jams,
    Look,
    Replay,
    Seek,
    Select,
    SelectMany,
    Tactic,
    Tool,
    Tray,
    Verb,
)
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Command

PAINTS: Final = (Tool.BUILDINGS, Tool.TREES, Tool.WATER)  # which share a button and a card
_WITH_A_CARD: Final = (*PAINTS, Tool.BUS, Tool.ZONE, Tool.CROSSING, Tool.BARRIER)
_REPEATED: Final = (Verb.SLOWER, Verb.FASTER, Verb.FEWER, Verb.MORE, Verb.DAYLIGHT)
_REPLAY_SPEED: Final = 0.5
_USUAL_ZONE: Final = {"km/h": 30, "mph": 20}


class Overlay(Enum):
    DISTANCES = auto()
    CONGESTION = auto()


@dataclass(frozen=True)
class PlayerChoices:
    selected: tuple[int, ...] = ()  # the police cars that take orders
    inspected: int | None = None
    place: Tile | None = None  # the street or building whose card is open in place of a car's
    person: int | None = None  # likewise
    stop: Point | None = None  # likewise
    last_sent: int | None = None
    tray: Tray | None = None  # that is open
    nuke_armed: bool = False
    is_inspecting: bool = False  # the next click on the map opens a card
    tactic: Tactic | None = None  # that the next click on the map orders
    waypoints: tuple[Tile, ...] = ()  # of the patrol that is being laid out
    paused: bool = False
    speed: float = 1.0
    overlay: Overlay | None = None
    light: Daylight | None = None  # None leaves it to the city's clock
    jams: Jams = Jams.NOW
    tool: Tool | None = None  # in build mode
    building: int = HOUSES  # that is painted
    barrier: BarrierKind = BarrierKind.BOLLARDS  # that is placed
    zone_limit_mps: float | None = None  # of the next zone. None leaves it to the city's unit
    zone: tuple[Tile, Tile] | None = None  # the corners of the one whose card is open
    crossing: CrossingKind = CrossingKind.ZEBRA  # that is placed
    bus: str | None = None  # the name of the line whose card is open
    first_stop: Tile | None = None  # of that line, if it is a new one
    stage: int | None = None  # that is being changed, of the lights at `place`
    before_rewind: tuple[bool, float] | None = None  # `paused` and `speed`, to come back to

    @property
    def is_rewinding(self) -> bool:
        return self.before_rewind is not None

    @property
    def focus(self) -> int | None:
        """The car that "this car" means."""
        return self.inspected or next(iter(self.selected), None)

    @property
    def way_back(self) -> Command | None:
        """What closes the tray, puts away what is in hand, or closes the card."""
        if self.bus and not self.tray:
            return ChooseBus(None)
        if self.tray or self.tactic or self.nuke_armed:
            return self.tray or self.tactic or Verb.ARM
        if self.zone:
            return ChooseZone(None)
        if self != self._without_card():
            return Look(None)
        return Tool.SELECT if self.tool in _WITH_A_CARD else None

    def daylight(self, frame: Frame) -> Daylight:
        return self.light or daylight_at(frame.city, frame.time_s)

    def zone_limit_in(self, settings: Settings) -> float:
        return self.zone_limit_mps or _USUAL_ZONE[settings.speed_unit] / settings.shown_speed(1)

    def after(self, command: Command, frame: Frame) -> PlayerChoices:
        if isinstance(command, Tray):
            return replace(self, tray=None if command is self.tray else command)
        choices = self._after(command, frame)
        is_chosen = self.tray and isinstance(command, Verb | Tool) and command not in _REPEATED
        return replace(choices, tray=None) if is_chosen else choices

    def moved_by(self, east: int, south: int) -> PlayerChoices:
        """So many tiles, with the streets."""
        place = self.place and (self.place[0] + east, self.place[1] + south)
        stop = self.stop and (self.stop[0] + east * TILE_M, self.stop[1] + south * TILE_M)
        return replace(self, place=place, stop=stop)

    def inspecting(self) -> PlayerChoices:
        return replace(self._disarmed(), is_inspecting=not self.is_inspecting)

    def _after(self, command: Command, frame: Frame) -> PlayerChoices:
        match command:
            case Select(car, adding):
                return replace(self.picking(car, adding), inspected=None if adding else car)
            case SelectMany(cars, adding):
                return self.choosing((*self.selected, *cars) if adding else cars)
            case Verb.SELECT_ALL:
                return self.choosing(frame.police_ids)
            case Verb.DESELECT:
                return self.choosing(())
            case Inspect(car, person=person, stop=stop):
                return replace(self._without_card(), inspected=car, person=person, stop=stop)
            case Look(tile):
                return replace(self._without_card(), place=tile, stage=None)
            case Verb.COMPARE | Verb.SUGGEST:  # two cards would hide the marks on the map
                return self._without_card()
            case Verb.DAYLIGHT:
                # Each light is held in turn, the clock's own last.
                is_last = self.light is daylight_at(frame.city, frame.time_s)
                if is_last and frame.city.settings.clock_s is not None:
                    return replace(self, light=None)
                return replace(self, light=self.daylight(frame).next)
            case Verb.ARM:
                return replace(self._disarmed(), nuke_armed=not self.nuke_armed)
            case Tactic() if command is not self.tactic:
                return replace(self._disarmed(), tactic=command)
            case Deploy(Tactic.PATROL, tile) if len(self.waypoints) < MAX_WAYPOINTS - 1:
                return replace(self, waypoints=(*self.waypoints, tile))
            case Tactic() if not self.waypoints:
                return self._disarmed()
            case Tactic() | Deploy():  # or the next click would call this car away again
                return self._disarmed().choosing(())
            case Fire(car, stays_armed):
                return replace(self, nuke_armed=stays_armed or car is None)
            case Verb.PAUSE | Verb.STEP:
                return replace(self, paused=command is Verb.STEP or not self.paused)
            case Verb.SLOWER | Verb.FASTER:
                gear = SPEEDS.index(self.speed) + (1 if command is Verb.FASTER else -1)
                return replace(self, speed=SPEEDS[max(0, min(len(SPEEDS) - 1, gear))])
            case Verb.DISTANCES | Verb.CONGESTION:
                overlay = Overlay[command.name]
                return replace(self, overlay=None if self.overlay is overlay else overlay)
            case Jams():
                return replace(self, jams=command)
            case Verb.BUILD:
                tool = None if self.tool else Tool.SELECT
                return replace(self._disarmed().choosing(()), tool=tool)
            case Tool():
                return replace(self._disarmed().choosing(()), tool=command)
            case ChooseBuilding(code):
                return replace(self, tool=self.tool and Tool.BUILDINGS, building=code)
            case ChooseBarrier(kind):
                return replace(self, barrier=kind)
            case ChooseCrossing(crossing):
                return replace(self, crossing=crossing)
            case ChooseBus(name, first_stop) if self.tool:
                return replace(self.choosing(()), tool=Tool.BUS, bus=name, first_stop=first_stop)
            case ChooseLimit(limit_mps):
                return replace(self, zone_limit_mps=limit_mps)
            case ChooseZone(corners) if self.tool:
                return replace(self.choosing(()), tool=Tool.ZONE, zone=corners)
            case ChooseStage(stage):
                return replace(self, stage=stage)
            case Verb.REWIND | Verb.PLAY_ON if self.before_rewind:
                was_paused, speed = self.before_rewind
                paused = was_paused and command is Verb.REWIND
                return replace(self, paused=paused, speed=speed, before_rewind=None)
            case Verb.REWIND | Seek():
                return replace(self._rewinding(), paused=True)
            case Replay():
                return replace(self._rewinding(), paused=False, speed=_REPLAY_SPEED)
        return self

    def _disarmed(self) -> PlayerChoices:
        return replace(self, nuke_armed=False, is_inspecting=False, tactic=None, waypoints=())

    def _without_card(self) -> PlayerChoices:
        closed = replace(self, inspected=None, place=None, person=None, stop=None)
        return replace(closed, is_inspecting=False)

    def _rewinding(self) -> PlayerChoices:
        return replace(self, before_rewind=self.before_rewind or (self.paused, self.speed))

    def choosing(self, cars: Iterable[int]) -> PlayerChoices:
        selected = tuple(dict.fromkeys(cars))
        return replace(
            self._without_card(), selected=selected, zone=None, bus=None, first_stop=None
        )

    def picking(self, car: int, adding: bool) -> PlayerChoices:
        """One car alone. When adding, a car that is already selected is taken out instead."""
        if adding and car in self.selected:
            return self.choosing(other for other in self.selected if other != car)
        return self.choosing((*self.selected, car) if adding else (car,))

    def without_the_gone(self, frame: Frame) -> PlayerChoices:
        living = set(frame.police_ids) if self.selected else set()
        return replace(
            self,
            selected=tuple(car for car in self.selected if car in living),
            inspected=None if frame.car(self.inspected) is None else self.inspected,
        )
