"""A few seconds of sprites, packed so that they can be played alone.

Each sprite is a *part* on a *mover*. A mover is the path of a car or a person, and the player
glides it from one sample to the next. A part is an image and where it sits on its mover, which
seldom changes. Whatever has no owner sits on a mover that stays at the origin. A *loose* sprite,
such as a billow of a nuke, is its own mover, which also swells.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color.daylight import Daylight
from roadsim.art.replay.packing import packed
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.scene import MARGIN_M, Scene
from roadsim.art.sprites.sheet import FIRST_LOOSE_OWNER, Instances, joined
from roadsim.base.errors import RoadsimError
from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.streets import Indices
from roadsim.sim.frame import Frame

MOST_MOVING: Final = 10_000  # vehicles and people at once
UNITS_PER_M: Final = 40
UNITS_PER_TURN: Final = 1024
FAR_PX_PER_M: Final = 1.0  # at which cars are dots
_NEAR_PX_PER_M: Final = 1e4  # at which nothing is left out, enlarged or moved onto a whole pixel
_UNITS_PER_RADIAN: Final = UNITS_PER_TURN / (2 * np.pi)
_POSE: Final = ("x", "y", "heading")
_OPACITIES: Final = 32
_FARTHEST_M: Final = 15.0  # that anything moves between two samples


class Sample(NamedTuple):
    daylight: Daylight
    layers: tuple[Instances, Instances, Instances]  # under the decks, over them, and from afar
    owners: Indices  # in the box and round it, ascending
    poses: Reals  # their x, y and heading, and a loose sprite's length

    @classmethod
    def of(cls, frame: Frame, scene: Scene, box: Box, daylight: Daylight) -> Sample:
        around = np.add(box, np.array([-1, -1, 1, 1]) * (MARGIN_M + _FARTHEST_M))
        cars, people = frame.cars_within(*around), frame.people_within(*around)
        if (count := len(cars) + len(people)) > MOST_MOVING:
            raise RoadsimError(
                f"{count:,} vehicles and people at once are too many for a page, which plays up "
                f"to {MOST_MOVING:,}. Choose a smaller --area, or less traffic."
            )
        near = scene.instances(frame, box, _NEAR_PX_PER_M, daylight)
        far = scene.instances(frame, box, FAR_PX_PER_M, daylight).upper
        loose = near.upper[near.upper["owner"] >= FIRST_LOOSE_OWNER]
        owners = np.concatenate([cars["id"], -people["id"], loose["owner"].astype(np.intp)])
        poses = [np.concatenate([cars[each], people[each], loose[each]]) for each in _POSE]
        poses.append(np.append(np.zeros(count), loose["length"]))
        order = np.argsort(owners)
        return cls(daylight, (*near, far), owners[order], np.array(poses)[:, order])


def packed_clip(samples: Sequence[Sample], ending: Sample) -> str:
    """`ending` is where the last of them leads."""
    counts = np.array([[len(layer) for layer in sample.layers] for sample in samples])
    sprites = joined(layer for sample in samples for layer in sample.layers)
    when = np.repeat(np.arange(len(samples)), counts.sum(axis=1))
    # What stands upright, such as a person or a bus's number, has a mover that does not turn.
    keys = 2 * sprites["owner"].astype(np.intp) + (sprites["heading"] != 0)
    keys, movers = np.unique(keys, return_inverse=True)
    places, headings, lengths_m = _paths(keys >> 1, [*samples, ending])
    headings *= keys[:, None] & 1
    rows = _parts(sprites, places[movers, when], headings[movers, when])
    parts, worn = np.unique(rows.view(f"V{4 * rows.shape[1]}"), return_inverse=True)
    paths = places.real * UNITS_PER_M, places.imag * UNITS_PER_M, headings * _UNITS_PER_RADIAN
    return packed(
        np.diff(np.round([*paths, lengths_m * UNITS_PER_M]).ravel(), 2, prepend=[0, 0]),
        parts.view(np.int32).reshape(-1, rows.shape[1]).T,
        counts,
        np.diff(movers, prepend=0),
        worn,
    )


def _paths(owners: Indices, samples: Sequence[Sample]) -> tuple[Points, Reals, Reals]:
    """By [owner, sample]. One that is not there stays where it was last, or will be first."""
    poses = np.zeros((4, len(owners), len(samples)))
    is_there = np.column_stack([np.isin(owners, sample.owners) for sample in samples])
    for nth, (sample, chosen) in enumerate(zip(samples, is_there.T, strict=True)):
        poses[:, chosen, nth] = sample.poses[:, np.searchsorted(sample.owners, owners[chosen])]
    first = is_there.argmax(axis=1)[:, None]
    latest = np.maximum.accumulate(np.where(is_there, np.arange(len(samples)), first), axis=1)
    x, y, heading, length_m = np.take_along_axis(poses, latest[None], axis=2)
    return x + 1j * y, np.unwrap(heading), length_m


def _parts(sprites: Instances, places: Points, headings: Reals) -> NDArray[np.int32]:
    """A row for each, as it is seen from its mover."""
    offsets = (sprites["x"] + 1j * sprites["y"] - places) / np.exp(1j * headings)
    sizes_m = offsets.real, offsets.imag, sprites["length"], sprites["width"]
    columns = (
        *(sprites[field] for field in ("left", "top", "columns", "rows", "row")),
        *(UNITS_PER_M * size_m for size_m in sizes_m),
        np.round((sprites["heading"] - headings) * _UNITS_PER_RADIAN) % UNITS_PER_TURN,
        np.round(sprites["alpha"] * _OPACITIES) * 255 / _OPACITIES,
    )
    return np.column_stack(columns).round().astype(np.int32)
