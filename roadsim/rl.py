"""Signal control for Gymnasium: `gymnasium.make("roadsim.rl:Signals-v0", city=MAP)`."""

from __future__ import annotations

import copy
from typing import Any, Final, Self

import numpy as np
from numpy.typing import NDArray

from roadsim.api.arguments import FilePath, as_city
from roadsim.api.pickles import Stamp, other_version
from roadsim.base.errors import RoadsimError
from roadsim.compiled.records import NOBODY
from roadsim.games.setup import LONGEST_RUN_S, Setup, whole_number
from roadsim.mapfile.city_map import CityMap
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.limits import MAX_SEED
from roadsim.sim.world import Simulation

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "Signal control needs Gymnasium. Install it with: pip install gymnasium", name=error.name
    ) from None

MOST: Final = 1000  # of any number in an observation

Observation = NDArray[np.float32]
Action = NDArray[np.int64] | None


class SignalsEnv(gymnasium.Env[Observation, Action]):
    """Each `decision_s` seconds, the agent chooses a stage for every set of lights on the map."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        city: CityMap | FilePath,
        trips: int | None = None,
        decision_s: int = 5,
        episode_s: int = 600,
        render_mode: str | None = None,
        walks: int | None = None,
    ) -> None:
        self._city, self._setup = as_city(city), Setup(trips=trips, walks=walks)
        self._decision_s = whole_number("decision_s", decision_s, 1, 600)
        self._episode_s = whole_number("episode_s", episode_s, 1, LONGEST_RUN_S)
        controls = self._city.controls
        self._stages = [len(controls.stages_of(row)) for row in range(len(controls.lights))]
        if not self._stages:
            raise RoadsimError(
                'this map has no lights to control. Add a line such as "junction 6,4: lights".',
                self._city.source,
            )
        self.render_mode = render_mode
        self.action_space = gymnasium.spaces.MultiDiscrete(self._stages)
        shape = len(self._stages), 3 + 3 * max(self._stages)
        self.observation_space = gymnasium.spaces.Box(0, MOST, shape, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(min(MAX_SEED, 2**31)))
        trips, walks = self._setup.trips, self._setup.walks
        self._world = Simulation(self._city, police=0, seed=seed, trips=trips, walks=walks)
        return self._observation(), self._info()

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """With no action, the lights keep to the map's own control."""
        world, lost_s = self._world, 0.0
        world.hold_stages(self._choices(action))
        for _ in range(self._decision_s):
            world.step(STEPS_PER_S)
            lost_s += world.time_lost() + world.trip_counts.waiting
        world.take_ended_trips()
        world.take_ended_walks()
        reward = -lost_s / self._decision_s
        return self._observation(), reward, False, world.time_s >= self._episode_s, self._info()

    def render(self) -> NDArray[np.uint8] | None:
        from roadsim.art.picture import picture

        zoom = min(1.0, 24 / max(self._city.width, self._city.height))
        return np.array(picture(self._world, zoom=zoom)) if self.render_mode else None

    def __copy__(self) -> Self:
        """A shallow copy would drive this one's world."""
        return copy.deepcopy(self)

    def __getstate__(self) -> tuple[Stamp, dict[str, Any]]:
        return Stamp(__name__), vars(self)

    def __setstate__(self, state: object) -> None:
        match state:
            case Stamp(), dict(attributes):
                vars(self).update(attributes)
            case _:
                raise other_version()

    def _choices(self, action: Action) -> list[int]:
        if action is None:
            return [NOBODY] * len(self._stages)
        choices = np.asarray(action).tolist() if np.shape(action) == (len(self._stages),) else []
        pairs = list(zip(self._stages, choices, strict=False))
        if not (pairs and all(choice in range(count) for count, choice in pairs)):
            raise RoadsimError(
                "an action is the number of a stage, such as 0 (east-west) or 1 (north-south),"
                f" for each of the map's {len(self._stages):,} sets of lights, not {action!r}."
            )
        return [int(choice) for choice in choices]

    def _observation(self) -> Observation:
        signals = self._world.signals
        lights = signals["stage"], signals["amber"], signals["elapsed_s"]
        cars = self._world.approaches()
        columns = np.column_stack([*lights, cars.queuing, cars.near, cars.beyond])
        return np.asarray(columns.clip(0, MOST), np.float32)

    def _info(self) -> dict[str, Any]:
        counts = self._world.trip_counts
        return {
            "time_s": self._world.time_s,
            "trips_due": counts.due,
            "trips_arrived": counts.arrived,
            "mean_trip_s": counts.mean_trip_s or 0.0,
        }


gymnasium.register("Signals-v0", entry_point=f"{__name__}:SignalsEnv")
