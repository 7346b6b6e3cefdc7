"""The overlay of a police car's distance field."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile
from roadsim.network.nearest import nearest_road
from roadsim.runtime.live.game_view import DistanceField
from roadsim.ui.city.layers.washes import OFF_ROAD, Patch, color_scale
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas

_NUMBERS_FROM_POINTS: Final = 26  # of a tile's side
_WAVE_TILES_PER_S: Final = 9.0
_LONGEST_WAVE_S: Final = 12.0
_WAVE_TAIL_TILES: Final = 3.0
_NEAR_TO_FAR: Final = color_scale((16, 170, 184, 205), (34, 88, 190, 205), (52, 26, 100, 205))


class Distances:
    """The breadth-first search from a car's target, as a wave that fills in the numbers."""

    scale = _NEAR_TO_FAR

    def __init__(self) -> None:
        self.target: Tile | None = None  # whose field is wanted
        self._field: DistanceField | None = None
        self._place = ""  # of that field's target
        self._is_chase = False
        self._began_s = self._now_s = 0.0

    @property
    def _farthest(self) -> int:
        return self._field.farthest if self._field else 0

    def update(self, state: ScreenState) -> None:
        field, former = state.game_view.distances, self._field
        self._field, self._now_s = field, state.now_s
        if field and not (former and (self._is_chase or former.target == field.target)):
            self._began_s = state.now_s
        if field:
            self._place = state.city.name_at(field.target) or "tile {},{}".format(*field.target)
        self._aim(state)

    def legend(self) -> tuple[str, str, str]:
        if self._field is None:
            return "Send a police car to see its field", "near", "far"
        return f"Moves to {self._place}", "0", f"{self._farthest:,}"

    def colors(self, patch: Patch, state: ScreenState) -> NDArray[np.uint8]:
        if self._field is None:
            return np.full((1, 1, 4), OFF_ROAD, np.uint8)
        moves, front = self._field.moves[patch.cut], self._front()
        colors: NDArray[np.uint8] = self.scale[
            np.clip(moves * 255 // max(1, self._farthest), 0, 255)
        ]
        tail = max(_WAVE_TAIL_TILES, self._farthest / 40)
        behind = front % (self._farthest + 3 * tail) - moves
        glow = np.where(behind >= 0, np.maximum(0, 1 - behind / tail), 0)[..., None]
        colors = (colors + (255 - colors) * glow * 0.6).astype(np.uint8)
        colors[(moves < 0) | (moves > front)] = OFF_ROAD
        return colors

    def draw_numbers(self, canvas: Canvas, camera: Camera, city: City) -> None:
        patch = Patch.seen_by(camera)
        tile_points = TILE_M * camera.points_per_m
        if self._field is None or tile_points < _NUMBERS_FROM_POINTS:
            return
        _draw_one_ways(canvas, camera, city, patch)
        moves = self._field.moves[patch.cut]
        font = theme.BOLD.sized(12 if tile_points < 50 else 16 if tile_points < 110 else 24)
        rows, columns = np.nonzero((moves >= 0) & (moves <= self._front()))
        for row, column, count in zip(
            rows.tolist(), columns.tolist(), moves[rows, columns].tolist(), strict=True
        ):
            x, y = camera.to_screen(*city.middle_of((patch.x + column, patch.y + row)))
            canvas.text(str(count), x + 1, y + 1, font, theme.INK, "center")
            canvas.text(str(count), x, y, font, theme.WHITE, "center")

    def _front(self) -> float:
        speed = max(_WAVE_TILES_PER_S, self._farthest / _LONGEST_WAVE_S)
        return (self._now_s - self._began_s) * speed

    def _aim(self, state: ScreenState) -> None:
        """At the selected car's target. The last one stays, so that a field outlasts its drive."""
        frame, choices = state.frame, state.choices
        watched = choices.selected or (choices.last_sent or 0, *frame.police_ids)
        if duty := next((duty for duty in map(frame.duty, watched) if not duty.idle), None):
            suspect = frame.car(duty.suspect)
            self._is_chase = suspect is not None
            if suspect is not None:
                self.target = nearest_road(frame.city, frame.city.tile_under(suspect.x, suspect.y))
            elif duty.targets:
                self.target = duty.targets[0]


def _draw_one_ways(canvas: Canvas, camera: Camera, city: City, patch: Patch) -> None:
    """Arrows between the numbers, since the wash hides those painted on the road."""
    arms, ways = city.arms[patch.cut], city.ways[patch.cut]
    tile_points, origin = TILE_M * camera.points_per_m, complex(*camera.to_screen(0, 0))
    for way in range(4):
        rows, columns = np.nonzero((arms & ~ways) >> way & 1)
        _, ports, facings = city.alignment.skeletons(
            (patch.y + rows) * city.width + patch.x + columns
        )
        for port, back in zip(ports[:, way].tolist(), (-facings[:, way]).tolist(), strict=True):
            tip = origin + port * camera.points_per_m + back * tile_points * 0.13
            for stroke in (-0.26, -0.09 + 0.09j, -0.09 - 0.09j):
                end = tip + back * stroke * tile_points
                canvas.line(tip.real, tip.imag, end.real, end.imag, theme.WHITE, 1.5)
