"""The Python API: the game that the window plays, with its arguments checked."""

from roadsim.api.calibrating import calibrate as calibrate
from roadsim.api.comparing import compare as compare
from roadsim.api.improving import improve as improve
from roadsim.api.maps import City as City
from roadsim.api.maps import load_map as load_map
from roadsim.api.maps import parse_map as parse_map
from roadsim.api.police import Call as Call
from roadsim.api.police import Unit as Unit
from roadsim.api.world import World as World
from roadsim.base.errors import RoadsimError as RoadsimError
from roadsim.experiments.calibration.calibration import Calibration as Calibration
from roadsim.experiments.comparison import Comparison as Comparison
from roadsim.experiments.improvement.improvement import Improvement as Improvement
from roadsim.games.dispatch.calls import Report as Report
from roadsim.sim.events import Event as Event
from roadsim.sim.events import EventKind as EventKind
