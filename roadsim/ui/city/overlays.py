"""Colors washed over the roads: a police car's distance field, or congestion.

Both scales run from dark to light, so they read without telling one hue from another.
"""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np
from arcade.gl import Texture2D
from numpy.typing import NDArray

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import TILE_M, Tile, center_of, tile_at
from roadsim.network.nearest import nearest_road
from roadsim.runtime.bulletin import DistanceField
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import Activity
from roadsim.ui.city.desk import Overlay
from roadsim.ui.city.sight import Sight
from roadsim.ui.kit import gpu, theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

LEGEND_H: Final = 70
_OFF_ROAD: Final = (8, 10, 18, 125)
_MOST_CELLS_ACROSS: Final = 360
_NUMBERS_FROM_POINTS: Final = 26  # of a tile's side
_WAVE_TILES_PER_S: Final = 9.0
_LONGEST_WAVE_S: Final = 12.0
_WAVE_TAIL_TILES: Final = 3.0
_FULL_TILE_CARS: Final = 2.0  # standing on one tile, for the top of the scale
_NOT_HELD_UP: Final = (Activity.PARKED, Activity.DEPARTING, Activity.ARRIVING)
_CONGESTION_MEMORY_S: Final = 2.5
_CONGESTION_REFRESH_S: Final = 0.15


def _scale(*stops: tuple[int, int, int, int]) -> NDArray[np.uint8]:
    places, at_stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(stops))
    return np.stack([np.interp(places, at_stops, part) for part in np.transpose(stops)], 1).astype(
        np.uint8
    )


_NEAR_TO_FAR: Final = _scale((16, 170, 184, 205), (34, 88, 190, 205), (52, 26, 100, 205))
_FREE_TO_JAMMED: Final = _scale(
    (30, 50, 140, 110), (170, 50, 160, 190), (250, 130, 50, 210), (255, 240, 110, 225)
)


class _Patch(NamedTuple):
    """The tiles in view. From very far, only every `stride`th one."""

    x: int
    y: int
    right: int
    bottom: int
    stride: int

    @classmethod
    def seen_by(cls, camera: Camera) -> _Patch:
        sides_m = (camera.width_m, camera.height_m) * 2
        x, y, right, bottom = (
            int(max(0, min(side_m - 1, edge_m)) // TILE_M)
            for edge_m, side_m in zip(camera.visible_m, sides_m, strict=True)
        )
        stride = max(right - x, bottom - y) // _MOST_CELLS_ACROSS + 1
        return cls(x - x % stride, y - y % stride, right + 1, bottom + 1, stride)

    @property
    def cut(self) -> tuple[slice, slice]:
        return slice(self.y, self.bottom, self.stride), slice(self.x, self.right, self.stride)

    def on_screen(self, camera: Camera) -> Rect:
        corners = (self.x, self.y), (self.right, self.bottom)
        return Rect.between(*(camera.to_screen(x * TILE_M, y * TILE_M) for x, y in corners))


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

    def update(self, sight: Sight) -> None:
        field, former = sight.bulletin.distances, self._field
        self._field, self._now_s = field, sight.now_s
        if field and not (former and (self._is_chase or former.target == field.target)):
            self._began_s = sight.now_s
        if field:
            self._place = sight.city.name_at(field.target) or "tile {},{}".format(*field.target)
        self._aim(sight)

    def legend(self) -> tuple[str, str, str]:
        if self._field is None:
            return "Send a police car to see its field", "near", "far"
        return f"Moves to {self._place}", "0", f"{self._farthest:,}"

    def colors(self, patch: _Patch, sight: Sight) -> NDArray[np.uint8]:
        if self._field is None:
            return np.full((1, 1, 4), _OFF_ROAD, np.uint8)
        moves, front = self._field.moves[patch.cut], self._front()
        colors: NDArray[np.uint8] = self.scale[
            np.clip(moves * 255 // max(1, self._farthest), 0, 255)
        ]
        tail = max(_WAVE_TAIL_TILES, self._farthest / 40)
        behind = front % (self._farthest + 3 * tail) - moves
        glow = np.where(behind >= 0, np.maximum(0, 1 - behind / tail), 0)[..., None]
        colors = (colors + (255 - colors) * glow * 0.6).astype(np.uint8)
        colors[(moves < 0) | (moves > front)] = _OFF_ROAD
        return colors

    def draw_numbers(self, canvas: Canvas, camera: Camera, city: City) -> None:
        patch = _Patch.seen_by(camera)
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
            x, y = camera.to_screen(*center_of((patch.x + column, patch.y + row)))
            canvas.text(str(count), x + 1, y + 1, font, theme.INK, "center")
            canvas.text(str(count), x, y, font, theme.WHITE, "center")

    def _front(self) -> float:
        speed = max(_WAVE_TILES_PER_S, self._farthest / _LONGEST_WAVE_S)
        return (self._now_s - self._began_s) * speed

    def _aim(self, sight: Sight) -> None:
        """At the selected car's target. The last one stays, so that a field outlasts its drive."""
        frame, desk = sight.frame, sight.desk
        watched = desk.selected or (desk.last_sent or 0, *frame.police_ids)
        if duty := next((duty for duty in map(frame.duty, watched) if not duty.free), None):
            suspect = frame.car(duty.suspect)
            self._is_chase = suspect is not None
            if suspect is not None:
                self.target = nearest_road(frame.city, tile_at(suspect.x, suspect.y))
            elif duty.targets:
                self.target = duty.targets[0]


def _draw_one_ways(canvas: Canvas, camera: Camera, city: City, patch: _Patch) -> None:
    """Arrows between the numbers, since the wash hides those painted on the road."""
    arms, ways = city.arms[patch.cut], city.ways[patch.cut]
    tile_points = TILE_M * camera.points_per_m
    for way in range(4):
        back = -(1j**way)
        for row, column in np.argwhere((arms & ~ways) >> way & 1).tolist():
            middle = complex(*camera.to_screen(*center_of((patch.x + column, patch.y + row))))
            tip = middle - back * tile_points * 0.37
            for stroke in (-0.26, -0.09 + 0.09j, -0.09 - 0.09j):
                end = tip + back * stroke * tile_points
                canvas.line(tip.real, tip.imag, end.real, end.imag, theme.WHITE, 1.5)


class Congestion:
    """How many cars are held up on each tile, averaged over the last few seconds."""

    scale = _FREE_TO_JAMMED

    def __init__(self, frame: Frame) -> None:
        self._heat = np.zeros(frame.city.tiles.shape, np.float32)
        self._is_known = np.zeros(self._heat.shape, bool)
        self._measured: tuple[_Patch | None, float] = (None, frame.time_s)

    def legend(self) -> tuple[str, str, str]:
        return "Congestion", "flowing", "jammed"

    def colors(self, patch: _Patch, sight: Sight) -> NDArray[np.uint8]:
        frame = sight.frame
        heat, elapsed_s = self._heat[patch.cut], frame.time_s - self._measured[1]
        if patch != self._measured[0] or elapsed_s >= _CONGESTION_REFRESH_S:
            self._measured = patch, frame.time_s
            now = self._held_up(frame, patch, heat.shape) / (_FULL_TILE_CARS * patch.stride)
            kept = math.exp(-elapsed_s / _CONGESTION_MEMORY_S)
            heat[:] = now + (heat - now) * kept * self._is_known[patch.cut]
            self._is_known[patch.cut] = True
        colors: NDArray[np.uint8] = self.scale[(np.minimum(heat, 1) * 255).astype(np.uint8)]
        if patch.stride == 1:
            colors[frame.city.arms[patch.cut] == 0] = _OFF_ROAD
        return colors

    def _held_up(self, frame: Frame, patch: _Patch, shape: tuple[int, ...]) -> NDArray[np.float64]:
        cars = frame.cars_within(*(edge * TILE_M for edge in patch[:4]))
        rows = ((cars["y"] / TILE_M - patch.y) / patch.stride).astype(int).clip(0, shape[0] - 1)
        columns = ((cars["x"] / TILE_M - patch.x) / patch.stride).astype(int).clip(0, shape[1] - 1)
        delay = (1 - 2 * abs(cars["speed"]) / np.maximum(cars["top_speed"], 0.1)).clip(0, 1)
        delay[np.isin(cars["activity"], _NOT_HELD_UP)] = 0
        counts = np.bincount(rows * shape[1] + columns, delay, shape[0] * shape[1])
        return counts.astype(float).reshape(shape)


class Overlays:
    def __init__(self) -> None:
        self.shown: Distances | Congestion | None = None
        self._shown_for: object = None
        self._texture: Texture2D | None = None

    @property
    def field_target(self) -> Tile | None:
        return self.shown.target if isinstance(self.shown, Distances) else None

    def update(self, sight: Sight) -> None:
        overlay = sight.desk.overlay
        if self._shown_for != (overlay, sight.frame.city):
            self._shown_for = overlay, sight.frame.city
            self.shown = Distances() if overlay is Overlay.DISTANCES else None
            if overlay is Overlay.CONGESTION:
                self.shown = Congestion(sight.frame)
        if isinstance(self.shown, Distances):
            self.shown.update(sight)

    def draw_wash(self, canvas: Canvas, sight: Sight) -> None:
        if self.shown:
            patch = _Patch.seen_by(sight.camera)
            self._texture = gpu.refilled(canvas.ctx, self._texture, self.shown.colors(patch, sight))
            canvas.stretch(self._texture, patch.on_screen(sight.camera))

    def draw_numbers(self, canvas: Canvas, sight: Sight) -> None:
        if isinstance(self.shown, Distances):
            self.shown.draw_numbers(canvas, sight.camera, sight.frame.city)

    def draw_legend(self, canvas: Canvas, rect: Rect) -> None:
        if not self.shown:
            return
        title, low, high = self.shown.legend()
        widgets.panel(canvas, rect)
        room = rect.inset(12, 8)
        canvas.text(title, room.x, room.y + 9, theme.BOLD.sized(13), width=room.w)
        steps = Rect(room.x, room.y + 23, room.w, 10).columns(32)
        for step, (r, g, b, _) in zip(steps, self.shown.scale[4::8].tolist(), strict=True):
            canvas.box(step, (r, g, b, 255))
        canvas.text(low, room.x, room.y + 45, theme.SMALL, theme.MUTED)
        canvas.text(high, room.right, room.y + 45, theme.SMALL, theme.MUTED, "right")
