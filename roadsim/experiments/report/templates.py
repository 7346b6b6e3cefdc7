"""What any report needs: its template filled in, and a pale picture of the map to draw on."""

from __future__ import annotations

import base64
import io
from typing import Final

from PIL import ImageEnhance

from roadsim.art.picture import Area, Easel
from roadsim.art.templates import templates_in
from roadsim.art.tiles.tileset import tileset_for
from roadsim.base.version import VERSION
from roadsim.experiments.comparison import with_margin
from roadsim.mapfile.city_map import CityMap

PICTURE_PX: Final = 1600


def page_of(template: str, **values: object) -> bytes:
    pages = templates_in("roadsim.experiments")
    pages.filters["s"] = lambda time_s, decimals=1: f"{time_s:z,.{decimals}f}\N{NBSP}s"
    pages.filters["signed"] = lambda time_s: f"{time_s:+z,.1f}\N{NBSP}s".replace("-", "−")
    pages.filters["with_margin"] = with_margin
    pages.filters["minus"] = lambda figure: figure.replace("-", "−")
    pages.filters["count"] = "{:,}".format
    return pages.get_template(template).render(values, version=VERSION).encode(errors="replace")


def faded_picture(city: CityMap, area: Area | None = None) -> str:
    image = Easel(city, tileset_for(city), area, daylight="day", fit_px=PICTURE_PX).draw()
    image = ImageEnhance.Color(image).enhance(0.35)
    file = io.BytesIO()
    image.point(lambda level: 150 + level * 105 // 255).save(file, "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()
