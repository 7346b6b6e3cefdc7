"""Runs a game for a camera."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Final

from roadsim.art.sprites.scene import Scene
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import EventKind

if TYPE_CHECKING:
    from roadsim.runtime.game import Game
    from roadsim.sim.world import Simulation

_LOOK_STEPS: Final = 2  # between two looks for skids, before the first moment


def moments(
    game: Game,
    scene: Scene,
    after_s: float,
    count: int,
    apart_steps: int,
    show_progress: Callable[[int, int], None],
    warn: Callable[[str], None],
) -> Iterator[Simulation]:
    """The world at each of them. The scene has seen all that led up to it."""
    lead_in = round(after_s / STEP_S)
    steps = lead_in + (count - 1) * apart_steps

    def advance(by_steps: int) -> None:
        game.step(by_steps)
        events = game.take_events()
        scene.observe(game.world.frame, events)
        shortfalls = [f"{event}." for event in events if event.kind == EventKind.SHORTFALL]
        for warning in (*shortfalls, *game.take_warnings()):
            warn(warning)

    advance(0)
    for done in range(0, lead_in, _LOOK_STEPS):
        advance(min(_LOOK_STEPS, lead_in - done))
        show_progress(done, steps)
    for moment in range(count):
        if moment:
            advance(apart_steps)
        show_progress(lead_in + moment * apart_steps, steps)
        yield game.world
