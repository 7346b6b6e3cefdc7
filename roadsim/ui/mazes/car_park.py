"""The cube's rooms in perspective. Each view is traced once; a move slides one over another."""

from __future__ import annotations

import random
from array import array
from typing import Final, NamedTuple

import numpy as np
from arcade.gl import Texture2D
from numpy.typing import NDArray
from PIL import Image
from pyglet import gl

from roadsim.games.mazes.cube import COMPASS, SIDE, WORDS, Cell, Cube, beyond, turned
from roadsim.games.mazes.cube_plan import CubePlan
from roadsim.ui.kit import gpu, lettering, theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color

LEVEL_PAINTS: Final[dict[int, Color]] = {
    1: (224, 84, 66, 255),
    2: (240, 160, 48, 255),
    3: (48, 176, 150, 255),
    4: (66, 140, 230, 255),
    5: (170, 104, 214, 255),
}
MOVE_S: Final = 0.2
STRIPS: Final = 8

_PICTURE_PX: Final = (1280, 960)
_DRAFT_PX: Final = (512, 384)
_EYE_M: Final = (0.0, 2.35, -10.2)
_SLOPES: Final = (0.6, 0.45)
_SIGN_PX: Final = 256
_OUTSIDE: Final = 64
# Where each opening's label hangs, in the order of the shader's bits: ahead, right, behind,
# left, up and down.
_LABELS_M: Final = (
    *((0.0, 3.8, 4.5), (4.5, 3.75, 0.0), (0.0, 0.0, -3.9), (-4.5, 3.75, 0.0)),
    *((-0.3, 4.4, -0.6), (1.75, 0.0, -3.1)),
)
# How the old view leaves, by the same order: its shift right and down, and its growth.
_DEPARTURES: Final = ((0, 0, 1), (-1, 0, 0), (0, 0, -1), (1, 0, 0), (0, 1, 0), (0, -1, 0))


class Viewpoint(NamedTuple):
    cell: Cell
    facing: str

    @property
    def sides(self) -> str:
        """The six sides: ahead, right, behind, left, up and down."""
        return "".join(turned(self.facing, quarters) for quarters in range(4)) + "ud"


class CarPark:
    def __init__(self, window: Host, cube: Cube, plan: CubePlan, pose: Viewpoint) -> None:
        self._ctx = window.ctx
        self._cube, self._plan = cube, plan
        self._quad = gpu.Quads(self._ctx, bounds=4)
        self._draft, self._former = (self._ctx.texture(_DRAFT_PX) for _ in range(2))
        self._sharp = self._ctx.texture(_PICTURE_PX)
        self._sharp_strips = 0
        self._pose = pose
        self._drafted: Viewpoint | None = None
        self._departure = (0, 0, 0)
        self._progress = 1.0

    def update(self, dt_s: float, pose: Viewpoint, move_s: float = MOVE_S) -> None:
        self._progress = min(1.0, self._progress + dt_s / move_s)
        if pose != self._pose:
            self._departure = _departure(self._pose, pose)
            self._pose, self._progress = pose, 0.05 if self._drafted else 1.0

    def draw(self, canvas: Canvas, rect: Rect, is_banner: bool = False) -> None:
        """A banner has no labels, and keeps more of the floor than of the ceiling."""
        picture = self._develop(canvas)
        scale = max(rect.w / _PICTURE_PX[0], rect.h / _PICTURE_PX[1])
        frame = rect.centered(_PICTURE_PX[0] * scale, _PICTURE_PX[1] * scale)
        frame = frame.moved(0, -0.2 * (frame.h - rect.h) * is_banner)
        done = self._progress * (2 - self._progress)
        with canvas.clipped(rect):
            canvas.stretch(picture, self._displaced(frame, done - 1))
            if done < 1:
                opacity = 1 - done if self._departure[2] else 1
                canvas.stretch(self._former, self._displaced(frame, done), opacity)
            elif not is_banner:
                self._label_openings(canvas, frame, rect)

    def _develop(self, canvas: Canvas) -> Texture2D:
        """A draft at once, and the sharp picture a strip a frame: without a GPU it is slow."""
        if self._drafted != self._pose:
            self._draft, self._former = self._former, self._draft
            self._drafted, self._sharp_strips = self._pose, 0
            self._trace(canvas, self._draft, 0, 1)
        elif (strip := self._sharp_strips) < STRIPS:
            self._trace(canvas, self._sharp, strip / STRIPS, (strip + 1) / STRIPS)
            self._sharp_strips += 1
        return self._sharp if self._sharp_strips == STRIPS else self._draft

    def _displaced(self, frame: Rect, share: float) -> Rect:
        right, down, forward = (share * amount for amount in self._departure)
        growth = 1 + 1.5 * max(0, forward)
        moved = frame.moved(right * frame.w, down * frame.h)
        return moved.centered(frame.w * growth, frame.h * growth)

    def _label_openings(self, canvas: Canvas, frame: Rect, rect: Rect) -> None:
        cell, sides = self._pose.cell, self._pose.sides
        for side, place_m in zip(sides, _LABELS_M, strict=True):
            if side in self._cube.doors.get(cell, ""):
                is_exit = beyond(cell, side) not in self._cube.doors
                words = WORDS[side].upper() + (", BEHIND YOU" if side == sides[2] else "")
                x, y = _projected(place_m, frame)
                x = clamp(x, rect.x + 52, rect.right - 52)
                y = min(y, rect.bottom - 16)
                color = theme.GOOD if is_exit else theme.TEXT
                widgets.pill(canvas, f"EXIT · {words}" if is_exit else words, x, y, color)

    def _trace(self, canvas: Canvas, picture: Texture2D, top: float, bottom: float) -> None:
        """Fill the part of a picture between these shares of its height."""
        cell = self._pose.cell
        name = self._plan.rooms[cell].name if cell in self._plan.rooms else ""
        shader = gpu.program(self._ctx, "car_park")
        shader["eye"], shader["slopes"] = _EYE_M, _SLOPES
        shader["level_paint"] = [(part / 255) ** 2 for part in LEVEL_PAINTS[cell[2]][:3]]
        shader["rooms"] = [self._room_bits(x, z) for z in range(SIDE) for x in range(-2, 3)]
        with canvas.clipped(canvas.rect):  # which puts the canvas's scissors back afterwards
            gpu.texture(self._ctx, _signs(name, cell[2]), smooth=True).use(0)
            with (
                self._ctx.framebuffer(color_attachments=[picture]).activate(),
                self._ctx.enabled_only(),
            ):
                self._quad.draw(shader, array("f", (0, top, 1, bottom)).tobytes())
            gl.glViewport(0, 0, *(round(side * canvas.scale) for side in canvas.rect[2:]))

    def _room_bits(self, to_right: int, ahead: int) -> int:
        """A room as the shader wants it, given by where it lies from the player."""
        cell, sides = self._pose.cell, self._pose.sides
        for side in sides[0] * ahead + sides[1] * to_right + sides[3] * -to_right:
            cell = beyond(cell, side)
        if cell not in self._cube.doors:
            return _OUTSIDE
        doors = sum(1 << bit for bit, side in enumerate(sides) if side in self._cube.doors[cell])
        rng = random.Random(f"{self._cube.seed} {cell}")
        corners = [max(0, rng.randint(-2, 8)) for _ in COMPASS]  # clockwise from the northwest
        left = COMPASS.index(self._pose.facing)
        return doors | corners[left] << 8 | corners[(left + 1) % 4] << 12


def _departure(old: Viewpoint, new: Viewpoint) -> tuple[int, int, int]:
    if old.facing != new.facing:
        return _DEPARTURES[3 if new.facing == old.sides[3] else 1]
    ways = zip(old.sides, _DEPARTURES, strict=True)
    return next((way for side, way in ways if beyond(old.cell, side) == new.cell), _DEPARTURES[0])


def _projected(place_m: tuple[float, float, float], frame: Rect) -> Point:
    right, up, ahead = (at - eye for at, eye in zip(place_m, _EYE_M, strict=True))
    x, y = frame.center
    return x + right / ahead / _SLOPES[0] * frame.w / 2, y - up / ahead / _SLOPES[1] * frame.h / 2


def _signs(name: str, level: int) -> NDArray[np.uint8]:
    """What is painted on the wall, on either side of the door."""
    signs = Image.new("L", (2 * _SIGN_PX, _SIGN_PX))
    for half, (text, size) in enumerate(((str(level), 190), (name.upper(), 66))):
        letters = lettering.text_mask(text, theme.BOLD.sized(size), 1).image
        left = half * _SIGN_PX + (_SIGN_PX - letters.width) // 2
        signs.paste(letters, (left, (_SIGN_PX - letters.height) // 2))
    return np.asarray(signs)
