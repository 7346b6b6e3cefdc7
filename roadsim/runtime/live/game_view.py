"""What a running game makes known about itself: a frame, and what the world alone cannot say."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Final, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import Tile, tile_at
from roadsim.games.dispatch.calls import RULES, Incident, Report
from roadsim.games.dispatch.career import Assignment, assignment_of
from roadsim.games.dispatch.offers import Offer, Outlook, outlook_for
from roadsim.games.grow.terms import Terms
from roadsim.games.grow.town import Town
from roadsim.games.scores import Board
from roadsim.runtime.live.draft import DraftStatus
from roadsim.runtime.live.lines import line_through
from roadsim.runtime.live.pace import Pace
from roadsim.runtime.live.place_reports import PlaceReport, report_on
from roadsim.runtime.live.radio import offer_for
from roadsim.runtime.live.timeline import StepRange, Timeline
from roadsim.runtime.live.walk_reports import WalkReport, report_on_walk
from roadsim.sim.duty import Task
from roadsim.sim.frame import Frame
from roadsim.sim.trips import Progress

if TYPE_CHECKING:
    from roadsim.runtime.game import Game
    from roadsim.sim.world import Simulation

T = TypeVar("T")

_MOST_ROUTES: Final = 40
_MOST_OUTLOOKS: Final = 24
_KEPT_STEPS: Final = 10
_CARS_A_KEPT_STEP: Final = 2000  # a larger city is slower to search, so its answers are kept longer


class Interest(NamedTuple):
    """Routes and fields are costly, so the onlooker says which it wants."""

    police: tuple[int, ...] = ()
    field_target: Tile | None = None
    car: int | None = None  # for its trip
    place: Tile | None = None  # a street or a building
    chosen: tuple[int, ...] = ()  # the police cars that a click would send
    aim: tuple[Task, Tile] | None = None  # the order that it would give
    person: int | None = None  # for the walk


class RouteLine(NamedTuple):
    corners_m: NDArray[np.float64]  # the middles of the tiles where it turns and ends
    eta_s: float | None


class DistanceField(NamedTuple):
    target: Tile
    moves: NDArray[np.int32]
    farthest: int


class Standing(NamedTuple):
    """Of a shift."""

    calls: tuple[Incident, ...]
    score: int
    left_s: float
    report: Report | None  # once it is over
    boards: tuple[Board, ...]  # likewise: its own, then any for the same shift under older rules
    is_ranked: bool  # it began under these rules, and no script or replay gives orders in it
    outlooks: Mapping[int, Outlook]  # by call
    beats: frozenset[int]  # the cars that go back to a post or a patrol after a call
    assignment: Assignment | None


class TownReport(NamedTuple):
    """Of a game of Grow."""

    town: Town
    terms: Terms
    money: int
    is_ranked: bool  # no script or replay has built in it


@dataclass(frozen=True)
class GameView:
    frame: Frame
    blend: float = 1.0  # how far to draw the cars from their last poses to their present ones
    lagging_speed: float | None = None
    replaying: bool = False
    recording: bool = False
    routes: Mapping[int, RouteLine] = field(default_factory=dict)
    distances: DistanceField | None = None
    shift: Standing | None = None
    progress: Progress | None = None
    place: PlaceReport | None = None
    span: StepRange = field(default_factory=StepRange)
    draft: DraftStatus | None = None  # once the game has begun
    offer: Offer | None = None  # for the onlooker's aim
    walk: WalkReport | None = None
    town: TownReport | None = None


class _Kept(Generic[T]):
    """The answer about one subject, which serves for some steps."""

    def __init__(self) -> None:
        self._last: tuple[object, int, T] | None = None

    def about(self, subject: object, frame: Frame, ask: Callable[[], T]) -> T:
        last, kept_steps = self._last, _KEPT_STEPS + len(frame.cars) // _CARS_A_KEPT_STEP
        if not last or last[0] != (frame.city, subject) or abs(frame.steps - last[1]) > kept_steps:
            last = self._last = (frame.city, subject), frame.steps, ask()
        return last[2]


class Reporter:
    """Makes game views, and keeps their costly parts from one to the next."""

    def __init__(self) -> None:
        self.interest = Interest()
        self._routes: dict[int, _Kept[RouteLine]] = {}
        self._progress, self._place = _Kept[Progress | None](), _Kept[PlaceReport | None]()
        self._distances: tuple[object, DistanceField | None] = (None, None)
        self._boards: tuple[Board, ...] = ()
        self._outlooks, self._offer = _Kept[dict[int, Outlook]](), _Kept[Offer | None]()
        self._walk, self._town = _Kept[WalkReport](), _Kept[TownReport]()
        self._was_aided = False

    def game_view(self, timeline: Timeline, draft: DraftStatus, pace: Pace) -> GameView:
        game = timeline.shown
        world, frame = game.world, game.world.frame
        car, place = self.interest.car, self.interest.place
        return GameView(
            frame,
            pace.blend,
            pace.lagging_speed,
            timeline.live.replaying,
            timeline.live.recorder is not None,
            self._route_lines(world),
            self._distance_field(world),
            self._standing(game),
            self._progress.about(car, frame, partial(world.progress, car)) if car else None,
            self._place.about(place, frame, partial(report_on, world, place)) if place else None,
            timeline.span,
            draft,
            self._offer_for_aim(game),
            self._walk_report(world),
            self._town_report(game),
        )

    def _town_report(self, game: Game) -> TownReport | None:
        if (growth := game.growth) is None:
            return None
        self._was_aided |= not game.is_unaided
        return self._town.about(
            growth.town.age_s,
            game.world.frame,
            lambda: TownReport(growth.town.copy(), growth.terms, growth.money, not self._was_aided),
        )

    def _walk_report(self, world: Simulation) -> WalkReport | None:
        if not (person := self.interest.person):
            return None
        subject = person, world.frame.person(person) is None
        return self._walk.about(subject, world.frame, partial(report_on_walk, world, person))

    def _offer_for_aim(self, game: Game) -> Offer | None:
        chosen, aim = self.interest.chosen, self.interest.aim
        if aim is None or not game.city.is_road(aim[1]):
            return None
        subject = chosen, aim, _engagements(game.world.frame)
        return self._offer.about(subject, game.world.frame, partial(offer_for, game, chosen, *aim))

    def _route_lines(self, world: Simulation) -> dict[int, RouteLine]:
        frame, former, self._routes = world.frame, self._routes, {}
        wanted = dict.fromkeys((*self.interest.police, *frame.duties))
        driving = {unit for unit, duty in frame.duties.items() if not duty.is_there}
        busy = [unit for unit in wanted if unit in driving and unit in frame.police]
        lines = {}
        for unit in busy[:_MOST_ROUTES]:
            car = frame.police[unit]
            situation = frame.duty(unit), tile_at(car.x, car.y)
            self._routes[unit] = kept = former.get(unit) or _Kept()
            lines[unit] = kept.about(situation, frame, partial(_route_line, world, unit))
        return lines

    def _distance_field(self, world: Simulation) -> DistanceField | None:
        target = self.interest.field_target
        if target is None or not world.city.is_road(target):
            self._distances = None, None
        elif self._distances[0] != (world.city, target):
            moves = world.distance_field(target)
            self._distances = (world.city, target), DistanceField(target, moves, int(moves.max()))
        return self._distances[1]

    def _standing(self, game: Game) -> Standing | None:
        if (shift := game.shift) is None:
            return None
        report = shift.report() if shift.over else None
        if report and not self._boards:
            self._boards = boards_for(game)
        world, chosen = game.world, self.interest.chosen
        calls = tuple(map(Incident.copy, shift.calls))
        progress = [(call.id, call.units, call.is_attended) for call in calls]
        outlooks = self._outlooks.about(
            (chosen, _engagements(world.frame), progress),
            world.frame,
            lambda: {c.id: outlook_for(world, calls, c, chosen) for c in calls[:_MOST_OUTLOOKS]},
        )
        return Standing(
            calls,
            shift.score,
            shift.left_s,
            report,
            self._boards,
            game.is_unaided and shift.state.rules == RULES,
            outlooks,
            frozenset(shift.state.beats),
            assignment_of(game.setup),
        )


def _engagements(frame: Frame) -> object:
    return frame.units, [(unit, duty.free, duty.targets[:1]) for unit, duty in frame.duties.items()]


def boards_for(game: Game) -> tuple[Board, ...]:
    """Scores compare only between shifts with the same rules, streets, fleet and length."""
    world, city, setup = game.world, game.city, game.setup
    if assignment := assignment_of(setup):
        return (assignment.board,)
    terms = f"{world.police_count} {world.civilians_wanted} {world.reckless:g} {setup.shift_s:g}"
    key = "\n".join([terms, *city.rows])
    demand = setup.trips if setup.walks is None else (setup.trips, setup.walks)
    present = f"{RULES} {setup.difficulty} {demand} {key}"
    return (
        Board("shift", present, f"{city.name}, {setup.difficulty}"),
        Board("dispatch", key, f"{city.name}, rules of 1.0"),
    )


def _route_line(world: Simulation, unit: int) -> RouteLine:
    """From the tile after the car's own."""
    route = world.route(unit)
    return RouteLine(line_through(world.city, route[1:] or route), world.eta_s(unit))
