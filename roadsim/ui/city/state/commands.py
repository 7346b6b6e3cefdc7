"""All that the player can ask of the city screen."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from roadsim.city.grid import Tile
from roadsim.city.settings import BarrierKind, CrossingKind, StreetSetting
from roadsim.experiments.improvement.improvement import Suggestion
from roadsim.mapfile.building.sketches import Sketch
from roadsim.sim.duty import Task
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.theme import Color


class Verb(Command, Enum):
    """Those that take no object."""

    SELECT_ALL = auto()
    DESELECT = auto()
    STOP = auto()
    ARM = auto()
    PAUSE = auto()
    STEP = auto()
    SLOWER = auto()
    FASTER = auto()
    FEWER = auto()
    MORE = auto()
    ZOOM_IN = auto()
    ZOOM_OUT = auto()
    WHOLE_CITY = auto()
    FOLLOW = auto()
    LATEST_EVENT = auto()
    TROUBLE = auto()
    LOOK = auto()
    DISTANCES = auto()
    CONGESTION = auto()
    DAYLIGHT = auto()
    SAVE = auto()
    LOAD = auto()
    MUTE = auto()
    HELP = auto()
    MENU = auto()
    REPORT = auto()
    REWIND = auto()
    PLAY_ON = auto()
    BUILD = auto()
    UNDO = auto()
    REDO = auto()
    SAVE_MAP = auto()
    COMPARE = auto()
    SUGGEST = auto()
    DISMISS = auto()
    RESTART_TRAFFIC = auto()


class Tool(Command, Enum):
    SELECT = "Select"
    ROAD = "Road"
    ONE_WAY = "One-way"
    AVENUE = "Avenue"
    FLYOVER = "Flyover"
    ROUNDABOUT = "Roundabout"
    BUILDINGS = "Buildings"
    TREES = "Trees"
    WATER = "Water"
    BULLDOZE = "Bulldoze"
    BARRIER = "Barrier"
    ZONE = "Zone"
    CROSSING = "Crossing"
    BUS = "Bus line"


class Tray(Command, Enum):
    """Opens these buttons of the toolbar, or closes them again."""

    TIME = "Time"
    POLICE = "Police"
    TRAFFIC = "Traffic"
    ROADS = "More roads"
    STREETS = "On the street"


class Tactic(Command, Enum):
    """Readies an order for the next click on the map, or puts it away again."""

    BLOCK = Task.BLOCK
    PATROL = Task.PATROL
    POST = Task.POST


class Jams(Command, Enum):
    """What the jams overlay shows."""

    NOW = "Now"
    DELAY = "Delay"
    FLOW = "Flow"


@dataclass(frozen=True)
class ChooseBuilding(Command):
    code: int


@dataclass(frozen=True)
class ChooseBarrier(Command):
    kind: BarrierKind


@dataclass(frozen=True)
class ChooseCrossing(Command):
    kind: CrossingKind


@dataclass(frozen=True)
class ChooseBus(Command):
    name: str | None
    first_stop: Tile | None = None  # of a new line, which its second stop makes


@dataclass(frozen=True)
class ChooseLimit(Command):
    """Of the next zone."""

    limit_mps: float


@dataclass(frozen=True)
class ChooseZone(Command):
    corners: tuple[Tile, Tile] | None


@dataclass(frozen=True)
class ChooseStage(Command):
    stage: int | None


@dataclass(frozen=True)
class ChooseSuggestion(Command):
    suggestion: Suggestion


@dataclass(frozen=True)
class Build(Command):
    sketch: Sketch
    tip: str = ""  # shown beside the pointer, for a button that is only a picture
    then: Command | None = None  # once it is built


@dataclass(frozen=True)
class Enlarge(Command):
    """The map."""

    way: int


@dataclass(frozen=True)
class Rename(Command):
    street: StreetSetting


@dataclass(frozen=True)
class RenameBus(Command):
    name: str


@dataclass(frozen=True)
class Seek(Command):
    step: int


@dataclass(frozen=True)
class Replay(Command):
    """A crash."""

    time_s: float
    visit: Visit


@dataclass(frozen=True)
class Select(Command):
    car: int
    adding: bool


@dataclass(frozen=True)
class SelectMany(Command):
    cars: tuple[int, ...]
    adding: bool


@dataclass(frozen=True)
class CallUnit(Command):
    number: int


@dataclass(frozen=True)
class Inspect(Command):
    """One car, person or bus stop, or nothing."""

    car: int | None = None
    visits: bool = False  # it, too
    person: int | None = None
    stop: Point | None = None  # its place, since an edit gives stops other rows


@dataclass(frozen=True)
class Look(Command):
    """At a street or a building."""

    tile: Tile | None


@dataclass(frozen=True)
class Send(Command):
    tile: Tile
    queue: bool = False


@dataclass(frozen=True)
class Deploy(Command):
    tactic: Tactic
    tile: Tile


@dataclass(frozen=True)
class StandDown(Command):
    car: int


@dataclass(frozen=True)
class Pursue(Command):
    suspect: int


@dataclass(frozen=True)
class Answer(Command):
    call: int


@dataclass(frozen=True)
class Fire(Command):
    car: int | None  # None for a miss
    stays_armed: bool


@dataclass(frozen=True)
class Pan(Command):
    dx: float
    dy: float


@dataclass(frozen=True)
class Visit(Command):
    place_m: Point
    color: Color | None = None  # of a ring that marks the place
