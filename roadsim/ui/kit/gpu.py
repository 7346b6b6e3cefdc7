"""Small helpers over arcade.gl, shared by whatever draws."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from arcade.gl import Context, Geometry, Program, Texture2D
from arcade.gl.types import BufferDescription
from numpy.typing import NDArray

_SHADERS = Path(__file__).with_name("shaders")


@cache
def program(ctx: Context, name: str, variant: str = "PLAIN") -> Program:
    """The program in shaders/NAME.glsl, which holds both stages, with `variant` defined."""
    common, source = (
        (_SHADERS / f"{file}.glsl").read_text(encoding="utf-8") for file in ("common", name)
    )
    vertex, fragment = (
        f"#version 330\n#define {stage}\n#define {variant}\n{common}\n{source}"
        for stage in ("VERTEX", "FRAGMENT")
    )
    return ctx.program(vertex_shader=vertex, fragment_shader=fragment)


def texture(ctx: Context, pixels: NDArray[Any], smooth: bool = False) -> Texture2D:
    """A texture from an array by [y, x] or [y, x, channel]. Shaders read bytes as 0 to 1."""
    sampling = ctx.LINEAR if smooth else ctx.NEAREST
    return ctx.texture(
        (pixels.shape[1], pixels.shape[0]),
        components=pixels.shape[2] if pixels.ndim == 3 else 1,
        dtype={"uint8": "f1", "uint16": "u2"}[pixels.dtype.name],
        data=pixels.tobytes(),
        filter=(sampling, sampling),
        wrap_x=ctx.CLAMP_TO_EDGE,
        wrap_y=ctx.CLAMP_TO_EDGE,
    )


def refilled(ctx: Context, old: Texture2D | None, pixels: NDArray[np.uint8]) -> Texture2D:
    """A texture of these pixels: the old one again if it is of their size."""
    if old is None or old.size != (pixels.shape[1], pixels.shape[0]):
        return texture(ctx, pixels)
    old.write(pixels.tobytes())
    return old


class Quads:
    """Draws one quad for each row of floats. `attributes` has the floats that each takes."""

    def __init__(self, ctx: Context, **attributes: int) -> None:
        self._ctx = ctx
        self._row_bytes = 4 * sum(attributes.values())
        self._rows = ctx.buffer(reserve=self._row_bytes, usage="stream")
        corners = ctx.buffer(data=np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32).tobytes())
        layout = " ".join(f"{count}f" for count in attributes.values())
        self._geometry: Geometry = ctx.geometry(
            [
                BufferDescription(corners, "2f", ["corner"]),
                BufferDescription(self._rows, layout, list(attributes), instanced=True),
            ],
            mode=ctx.TRIANGLE_STRIP,
        )

    def draw(self, shader: Program, rows: bytes) -> None:
        if not rows:
            return
        self._rows.orphan(size=len(rows))
        self._rows.write(rows)
        self._geometry.render(shader, vertices=4, instances=len(rows) // self._row_bytes)
