"""Immediate-mode drawing in points from the top left, batched into very few GPU calls."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Final, Literal

import numpy as np
from arcade.gl import Context, Program, Texture2D
from numpy.typing import NDArray
from PIL import Image
from pyglet import gl

from roadsim.ui.kit import gpu, lettering, theme
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Click, Grab, Hotspot, Hotspots
from roadsim.ui.kit.icons import icon_mask
from roadsim.ui.kit.theme import Color, Font

Align = Literal["left", "center", "right"]
ALIGN_SHARE: Final = {"left": 0.0, "center": 0.5, "right": 1.0}
LINE_SPACING: Final = 1.4
_MOST_CORNERS: Final = 16
_MOST_IMAGES: Final = 128


class Canvas:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.rect = Rect(0, 0, 1, 1)
        self.scale = 1.0  # framebuffer pixels to a point
        self.hotspots = Hotspots()
        self.texts: list[str] = []  # all that this frame says
        self._size_px = (1, 1)
        self._clip = self.rect
        self._batch = array("f")
        self._shapes = gpu.Quads(ctx, box=4, style=4, stamp=4, paint=4)
        self._single = gpu.Quads(ctx, bounds=4)
        self._kites = gpu.Quads(ctx, first_two=4, last_two=4, paint=4)
        self._sheet = lettering.Sheet(ctx, before_wipe=self.flush)
        self._images: dict[int, tuple[Image.Image, Texture2D]] = {}

    def resize(self, size_px: tuple[int, int], scale: float) -> None:
        self._size_px, self.scale = size_px, scale
        self.rect = Rect(0, 0, size_px[0] / scale, size_px[1] / scale)

    def begin(self, background: Color) -> None:
        self.texts = []
        self.ctx.screen.use()
        gl.glViewport(0, 0, *self._size_px)
        self._clip_to(self.rect)
        self.fill(self.rect, background)
        self.ctx.enable_only(self.ctx.BLEND)
        # The screen's alpha stays 1, or a compositor might show the desktop through the window.
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)

    def flush(self) -> None:
        if self._batch:
            rows, self._batch = self._batch.tobytes(), array("f")
            self._sheet.texture.use(0)
            self._shapes.draw(self.shader("shapes"), rows)

    def shader(self, name: str, variant: str = "PLAIN") -> Program:
        """A program that is ready to draw over everything so far."""
        self.flush()
        shader = gpu.program(self.ctx, name, variant)
        shader["screen_px"] = self._size_px
        return shader

    def cover(self, shader: Program, rect: Rect) -> None:
        """Run a shader whose one attribute is `bounds` over a rectangle."""
        edges = (rect.x, rect.y, rect.right, rect.bottom)
        self._single.draw(shader, array("f", [round(e * self.scale) for e in edges]).tobytes())

    def picture(self) -> Image.Image:
        self.flush()
        w, h = self._size_px
        pixels = (gl.GLubyte * (w * h * 4))()
        gl.glReadPixels(0, 0, w, h, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        return Image.frombytes("RGB", (w, h), bytes(pixels), "raw", "RGBX", 0, -1)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        outer = self._clip
        self._clip_to(rect.overlap(outer))
        try:
            yield
        finally:
            self._clip_to(outer)

    def _clip_to(self, rect: Rect) -> None:
        self.flush()
        self._clip = rect
        left, top = round(rect.x * self.scale), round(rect.y * self.scale)
        right, bottom = round(rect.right * self.scale), round(rect.bottom * self.scale)
        gl.glScissor(left, self._size_px[1] - bottom, right - left, bottom - top)

    def hotspot(
        self, rect: Rect, action: Click | None = None, name: str = "", grab: Grab | None = None
    ) -> bool:
        """Take the clicks in `rect` from whatever is beneath. True if the pointer is over it."""
        return self.hotspots.add(Hotspot(rect.overlap(self._clip), action, name, grab))

    def fill(self, rect: Rect, color: Color) -> None:
        """An opaque rectangle. For a large one, software GL does this far faster than `box`."""
        with self.clipped(rect):
            gl.glClearColor(*(part / 255 for part in color))
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def box(
        self, rect: Rect, color: Color, radius: float = 0, stroke: float = 0, blur: float = 0
    ) -> None:
        """A rectangle on whole pixels. With a `stroke`, only that much of its rim."""
        scale = self.scale
        left, top = round(rect.x * scale), round(rect.y * scale)
        half_w = (round((rect.x + rect.w) * scale) - left) / 2
        half_h = (round((rect.y + rect.h) * scale) - top) / 2
        if half_w > 0 and half_h > 0:
            radius_px = min(radius * scale, half_w, half_h)
            stroke_px = stroke and max(1, round(stroke * scale))
            self._batch.extend((left + half_w, top + half_h, half_w, half_h))
            self._batch.extend((1, 0, radius_px, stroke_px, 0, 0, 0, 1 + blur * scale, *color))

    def circle(self, x: float, y: float, radius: float, color: Color, stroke: float = 0) -> None:
        scale, r = self.scale, radius * self.scale
        self._batch.extend(
            (x * scale, y * scale, r, r, 1, 0, r, stroke * scale, 0, 0, 0, 1, *color)
        )

    def line(
        self, x0: float, y0: float, x1: float, y1: float, color: Color, width: float = 1
    ) -> None:
        half, length = self.scale / 2, math.hypot(x1 - x0, y1 - y0)
        axis = ((x1 - x0) / length, (y1 - y0) / length) if length else (1, 0)
        self._batch.extend(((x0 + x1) * half, (y0 + y1) * half, (length + width) * half))
        self._batch.extend((width * half, *axis, width * half, 0, 0, 0, 0, 1, *color))

    def polygon(self, points: Sequence[Point], color: Color) -> None:
        """A convex polygon. Beyond 16 corners, it is drawn in slices."""
        if len(points) > _MOST_CORNERS:
            self.polygon([points[0], *points[_MOST_CORNERS - 1 :]], color)
        corners = np.array(points[:_MOST_CORNERS], float) * self.scale
        normals = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (-1, 1)
        lengths = np.hypot(*normals.T)
        offsets = -(normals * corners).sum(axis=1)
        double_area = offsets.sum()
        if abs(double_area) < 1e-6:
            return
        real = lengths > 0
        edges = np.column_stack([normals, offsets])[real] / lengths[real, None]
        edges *= np.sign(double_area)
        shader = self.shader("paint", "POLYGON")
        shader["edges"] = np.resize(edges, _MOST_CORNERS * 3).tolist()
        shader["edge_count"] = len(edges)
        shader["paint"] = color
        low, high = corners.min(axis=0) / self.scale, corners.max(axis=0) / self.scale
        self.cover(shader, Rect.between(tuple(low), tuple(high)).inset(-1))

    def kites(self, corners: NDArray[np.complex128], paints: NDArray[np.float64]) -> None:
        """Many shapes of four corners, each with an RGBA that is premultiplied and at most 1."""
        shader, usual = self.shader("kites"), self.ctx.blend_func
        points = (np.ascontiguousarray(corners[:, [1, 0, 2, 3]]) * self.scale).view(np.float64)
        self.ctx.blend_func = self.ctx.ONE, self.ctx.ONE_MINUS_SRC_ALPHA
        self._kites.draw(shader, np.hstack([points, paints], dtype=np.float32).tobytes())
        self.ctx.blend_func = usual

    def image(self, image: Image.Image, rect: Rect, smooth: bool = False) -> None:
        """Uploaded once for each Image object, so pass the same one each frame."""
        entry = self._images.pop(id(image), None)
        if entry is None:
            entry = image, gpu.texture(self.ctx, np.asarray(image.convert("RGBA")), smooth)
        self._images[id(image)] = entry
        if len(self._images) > _MOST_IMAGES:
            del self._images[next(iter(self._images))]
        self.stretch(entry[1], rect)

    def stretch(self, texture: Texture2D, rect: Rect, opacity: float = 1) -> None:
        shader = self.shader("image")
        shader["opacity"] = opacity
        texture.use(0)
        self.cover(shader, rect)

    def icon(
        self, name: str, x: float, y: float, color: Color, size: float = 16, quarters: int = 0
    ) -> None:
        """Turned clockwise by so many `quarters`."""
        look = name, max(1, round(size * self.scale)), quarters
        self._stamp(look, lambda: icon_mask(*look), x, y, color)

    def measure(self, text: str, font: Font = theme.BODY) -> float:
        return lettering.width_of(text, font, self.scale)

    def fitting(self, text: str, font: Font, width: float, least_size: int = 12) -> Font:
        """That font, or the largest smaller one in which a line fits."""
        fonts = map(font.sized, range(int(font.size), least_size, -1))
        return next((f for f in fonts if self.measure(text, f) <= width), font.sized(least_size))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        font: Font = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
        width: float | None = None,
    ) -> float:
        """One line with its middle at height `y`, cut short to `width`. Returns its width."""
        self.texts.append(text)
        scale = self.scale
        if width is not None:
            text = lettering.shortened(text, font, scale, width)
        drawn = lettering.width_of(text, font, scale)
        x -= drawn * ALIGN_SHARE[align]
        self._stamp(
            (text, font, scale), lambda: lettering.text_mask(text, font, scale), x, y, color
        )
        return drawn

    def name_plate(
        self, text: str, x: float, y: float, font: Font, degrees: int, opacity: float
    ) -> None:
        """Like a street sign, centered and turned clockwise."""
        self.texts.append(text)
        for color, is_plate in ((theme.SIGN, True), (theme.WHITE, False)):
            look = text, font, self.scale, degrees, is_plate
            paint = partial(lettering.turned_mask, *look)
            self._stamp(look, paint, x, y, theme.faded(color, opacity))

    def wrap(self, text: str, width: float, font: Font = theme.BODY) -> tuple[str, ...]:
        return lettering.wrapped(text, font, self.scale, width)

    def paragraph(
        self,
        text: str,
        rect: Rect,
        font: Font = theme.BODY,
        color: Color = theme.TEXT,
        align: Align = "left",
    ) -> float:
        """Text wrapped to the width of `rect`, from its top. Returns the height used."""
        lines, line_h = self.wrap(text, rect.w, font), font.size * LINE_SPACING
        x = rect.x + rect.w * ALIGN_SHARE[align]
        for row, line in enumerate(lines):
            self.text(line, x, rect.y + (row + 0.5) * line_h, font, color, align)
        return len(lines) * line_h

    def _stamp(
        self, key: object, paint: Callable[[], lettering.Mask], x: float, y: float, color: Color
    ) -> None:
        sheet_x, sheet_y, w, h, left, top = self._sheet.glyph(key, paint)
        left, top = left + round(x * self.scale), top + round(y * self.scale)
        self._batch.extend((left + w / 2, top + h / 2, w / 2, h / 2, 1, 0, 0, 0))
        self._batch.extend((sheet_x + w / 2, sheet_y + h / 2, 1, 1, *color))
