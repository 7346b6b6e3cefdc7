"""The last minutes of a game. It keeps a few whole states, and simulates again from those."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.runtime.storage.saves import SavedGame
from roadsim.sim.clock import STEP_S

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

T = TypeVar("T")

SPAN_S: Final = 180
MOST_BYTES: Final = 128_000_000
RANKED: Final = "A ranked shift, or a growing town, goes on only from the present."
_SPAN_STEPS: Final = round(SPAN_S / STEP_S)
_LEAST_GAP_STEPS: Final = 40  # between keyframes. A large world's lie further apart
_CITY_BYTES_A_TILE: Final = 24  # with its text, and what has been worked out from it


class StepRange(NamedTuple):
    """The steps that can be shown."""

    first_step: int = 0
    last_step: int = 0  # the present
    is_past: bool = False  # what is shown now
    can_resume: bool = True


@dataclass(eq=False)
class _Keyframe:
    step: int
    saved: SavedGame
    size_bytes: int
    follows: _Keyframe | None  # that one, by nothing but steps and deeds
    deeds: dict[int, list[Callable[[Game], object]]] = field(default_factory=dict)  # by step


class Timeline:
    """The live game stands still while its past is shown."""

    def __init__(self, live: Game, most_bytes: int = MOST_BYTES) -> None:
        self.live = live
        self.went_back_to_s: float | None = None  # until somebody takes note of it
        self._most_bytes = most_bytes
        self._keyframes: deque[_Keyframe] = deque()
        self._past: tuple[Game, _Keyframe] | None = None
        self._world = live.world  # that the latest keyframe was taken of
        self._due_step = 0
        self.forget()

    @property
    def shown(self) -> Game:
        return self._past[0] if self._past else self.live

    @property
    def span(self) -> StepRange:
        now = self.live.world.steps
        first = max(self._keyframes[0].step, now - _SPAN_STEPS) if self._keyframes else now
        is_ranked = bool(self.live.shift or self.live.growth) and self.live.is_unaided
        return StepRange(first, now, self._past is not None, not is_ranked)

    def step(self) -> None:
        if self._past:
            self.approach(self.shown.world.steps + 1)
            return
        self.live.step()
        if self.live.world.steps >= self._due_step or self.live.world is not self._world:
            self._take_keyframe()

    def do(self, deed: Callable[[Game], T]) -> T:
        """Change the live game. `deed` is done again whenever this moment is shown."""
        self.require_present()
        try:
            return deed(self.live)
        finally:
            if self.live.world is not self._world:
                self._take_keyframe()
            elif self._keyframes:
                self._keyframes[-1].deeds.setdefault(self.live.world.steps, []).append(deed)

    def require_present(self) -> None:
        if self._past:
            raise RoadsimError("This is the past. Play on from here, or go back to now.")

    def approach(self, step: int) -> bool:
        """Show a step that is nearer to this one, at little cost. True once it is reached."""
        span = self.span
        if (step := max(step, span.first_step)) >= span.last_step:
            self._past = None
            return True
        latest = next(each for each in reversed(self._keyframes) if each.step <= step)
        game, keyframe = self._past or (None, None)
        if game and game.world.steps == step and latest is keyframe:
            return True
        if game and (
            (latest is keyframe and game.world.steps < step)
            or (latest.follows is keyframe and game.world.steps == latest.step - 1)
        ):
            game.step()
        else:
            game = type(self.live).restore(latest.saved)
        self._past = game, latest
        for deed in latest.deeds.get(game.world.steps, ()):
            with suppress(RoadsimError):  # as it was refused the first time
                deed(game)
        return game.world.steps == step

    def resume(self) -> None:
        """Make what is shown the present, and give up all that came after it."""
        if not self._past:
            return
        if not self.span.can_resume:
            raise RoadsimError(RANKED)
        (game, keyframe), self._past = self._past, None
        self._go_back_to(game)
        while self._keyframes[-1] is not keyframe:
            self._keyframes.pop()
        self._take_keyframe()

    def start_afresh(self) -> None:
        self._go_back_to(self.live.new(self.live.city, self.live.setup))
        self.forget()

    def _go_back_to(self, past: Game) -> None:
        self.went_back_to_s = past.world.time_s
        self.live.go_back_to(past)

    def forget(self) -> None:
        self._keyframes.clear()
        self._past = None
        self._take_keyframe()

    def _take_keyframe(self) -> None:
        keyframes, saved, step = self._keyframes, self.live.snapshot(), self.live.world.steps
        former = keyframes[-1] if keyframes else None
        world_bytes = sum(array.nbytes for array in saved.world.values())
        is_edited = former is not None and former.saved.city is not saved.city
        city_bytes = saved.city.tiles.size * _CITY_BYTES_A_TILE * is_edited
        follows = former if self.live.world is self._world else None
        keyframes.append(_Keyframe(step, saved, world_bytes + city_bytes, follows))
        self._world = self.live.world
        # Two keyframes' room is spare, so that the oldest can go without shortening the span.
        fitting = max(1, self._most_bytes // world_bytes - 2)
        self._due_step = step + max(_LEAST_GAP_STEPS, -(-_SPAN_STEPS // fitting))
        while keyframes and (
            sum(each.size_bytes for each in keyframes) > self._most_bytes
            or (len(keyframes) > 1 and keyframes[1].step <= step - _SPAN_STEPS)
        ):
            keyframes.popleft()
        if keyframes:
            keyframes[0].follows = None
