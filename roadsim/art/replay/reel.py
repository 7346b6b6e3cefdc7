"""All that the player needs to show one run: its art, its backdrops and its clips."""

from __future__ import annotations

import base64
import io
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from roadsim.art.color.colors import GROUND_ROW
from roadsim.art.color.daylight import Daylight, daylight_at
from roadsim.art.filming import moments
from roadsim.art.picture import Area, Easel, checked_area, checked_daylight
from roadsim.art.replay.backdrop import Backdrops
from roadsim.art.replay.clips import FAR_PX_PER_M, UNITS_PER_M, UNITS_PER_TURN, Sample, packed_clip
from roadsim.art.replay.packing import deflated
from roadsim.art.sprites.cars import DOTS_BELOW_PX_PER_M
from roadsim.art.sprites.scene import Scene
from roadsim.art.sprites.sheet import SHEET_COLUMNS
from roadsim.art.tiles.features import DECK_SHADOW_LIGHT
from roadsim.art.tiles.tileset import TileSet
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile
from roadsim.sim.clock import STEP_S
from roadsim.sim.frame import Frame

if TYPE_CHECKING:
    from roadsim.runtime.game import Game
    from roadsim.sim.world import Simulation

LONGEST_PAGE_S: Final = 3600
MOST_BYTES: Final = 20_000_000  # which mail will carry
_SAMPLE_STEPS: Final = 4
_SAMPLE_S: Final = _SAMPLE_STEPS * STEP_S
_CLIP_SAMPLES: Final = 50
_STILL_PX: Final = 1024


class Reel:
    """Raises RoadsimError as soon as it can tell that the run will not fit in a page."""

    def __init__(
        self,
        city: City,
        tileset: TileSet,
        area: Area | None = None,
        daylight: Daylight | str | None = None,
        offset: Tile = (0, 0),
    ) -> None:
        """`offset` is how far its tiles lie further on in the last of the reels played with it."""
        self.city, self._scene, self._offset = city, Scene(tileset.sprites), offset
        self.seconds = 0.0
        self.still = ""  # of the last moment, as a data URL
        self._tileset, self._daylight = tileset, checked_daylight(daylight)
        self._asked, self.area = area, checked_area(area, city)
        self._painter, self._backdrops = Backdrops(tileset), list[dict[str, object]]()
        self._clips: list[dict[str, object]] = []
        self._colors: dict[str, str] = {}
        self._hour: float | None = None
        self._backdrop_bytes = self._clip_bytes = 0
        self._move_to(city)

    def record(
        self,
        game: Game,
        after_s: float,
        seconds: float,
        show_progress: Callable[[int, int], None] = lambda done, wanted: None,
        warn: Callable[[str], None] = lambda warning: None,
    ) -> None:
        count, samples = round(seconds / _SAMPLE_S) + 1, list[Sample]()
        worlds = moments(game, self._scene, after_s, count, _SAMPLE_STEPS, show_progress, warn)
        for nth, world in enumerate(worlds):
            frame = world.frame
            sample = self._sample(frame)
            if not nth:
                self._hour = frame.city.settings.hour_at(frame.time_s)
            is_edited, is_last = frame.city is not self.city, nth == count - 1
            is_relit = bool(samples) and sample.daylight != samples[0].daylight
            if samples and (is_edited or is_relit or is_last or len(samples) == _CLIP_SAMPLES):
                self._cut(samples, sample, nth, count)
                samples = []
            if is_edited:
                self._move_to(frame.city)
            samples.append(sample)
        self.seconds = round((count - 1) * _SAMPLE_S, 6)
        self.still = self._picture(world)

    @property
    def content(self) -> dict[str, object]:
        """For JSON."""
        return {
            "rules": {
                "sampleS": _SAMPLE_S,
                "tileM": TILE_M,
                "unitsPerM": UNITS_PER_M,
                "unitsPerTurn": UNITS_PER_TURN,
                "farPxPerM": FAR_PX_PER_M,
                "dotsBelowPxPerM": DOTS_BELOW_PX_PER_M,
                "deckShade": 1 - DECK_SHADOW_LIGHT,
                "groundRow": GROUND_ROW,
                "sheetPx": SHEET_COLUMNS,
                "tilePx": self._tileset.tile_px,
            },
            "offset": self._offset,
            "hour": self._hour,
            "dayS": self.city.settings.day_s,
            "sheet": deflated(self._tileset.sprites.pixels.tobytes()),
            "colors": self._colors,
            "backdrops": self._backdrops,
            "clips": self._clips,
        }

    def _move_to(self, city: City) -> None:
        """An edit may have grown the map, or cut the area off it."""
        x, y, width, height = self._asked or (0, 0, city.width, city.height)
        corner = min(x, city.width - 1), min(y, city.height - 1)
        self.city, self.area = city, checked_area((*corner, width, height), city)
        self._backdrops.append(self._painter.of(city, self.area))
        self._backdrop_bytes += len(json.dumps(self._backdrops[-1]))
        if self._backdrop_bytes > MOST_BYTES:
            raise _too_large("the ground alone", self._backdrop_bytes, "Choose a smaller --area.")

    def _sample(self, frame: Frame) -> Sample:
        x, y, width, height = (tiles * TILE_M for tiles in self.area)
        daylight = self._daylight or daylight_at(frame.city, frame.time_s)
        return Sample.of(frame, self._scene, (x, y, x + width, y + height), daylight)

    def _cut(self, samples: list[Sample], ending: Sample, done: int, count: int) -> None:
        light, sprites = samples[0].daylight, packed_clip(samples, ending)
        self._colors[light.value] = deflated(self._tileset.colors.table(light).tobytes())
        self._clips.append(
            {
                "from": done - len(samples),
                "samples": len(samples),
                "backdrop": len(self._backdrops) - 1,
                "light": light.value,
                "sprites": sprites,
            }
        )
        self._clip_bytes += len(sprites)
        # A short clip would overstate what the rest will take.
        each = len(sprites) / _CLIP_SAMPLES
        taken = self._backdrop_bytes + self._clip_bytes
        if (expected := taken + each * (count - 1 - done)) > MOST_BYTES:
            fits_s = 0.8 * (done + (MOST_BYTES - taken) / each) * _SAMPLE_S
            about_s = max(1, int(float(f"{fits_s:.2g}")))
            remedy = f"Lower --seconds to about {about_s}, or choose a smaller --area."
            raise _too_large("this run", expected, remedy)

    def _picture(self, world: Simulation) -> str:
        easel = Easel(self.city, self._tileset, self.area, None, self._daylight, _STILL_PX)
        easel.scene, file = self._scene, io.BytesIO()
        easel.draw(world).save(file, "JPEG", quality=80)
        return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _too_large(what: str, size: float, remedy: str) -> RoadsimError:
    sizes = f"about {size / 1e6:,.0f} MB, and a page holds {MOST_BYTES / 1e6:g}"
    return RoadsimError(f"{what} would take {sizes}. {remedy}")
