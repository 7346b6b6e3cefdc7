"""The `origin` setting: where one tile lies on the earth, and how the map is turned."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Final

from roadsim.city.origin import Origin
from roadsim.mapfile.syntax.settings.setting_values import exactly

_DEGREES: Final = r"([+-]?(?:[0-9]{1,3}\.?[0-9]*|\.[0-9]+)(?:e-[0-9]+)?)°?"
_ORIGIN: Final = re.compile(
    rf"{_DEGREES} ?[, ] ?{_DEGREES},? at (-?[0-9]{{1,9}}) ?, ?(-?[0-9]{{1,9}})"
    rf"(?:,? turned {_DEGREES}(?: degrees)?)?"
)
_LONGEST: Final = 200  # characters


class OriginValue:
    def read(self, text: str, folder: Path) -> Origin:
        if not (
            found := len(text) <= _LONGEST and _ORIGIN.fullmatch(" ".join(text.lower().split()))
        ):
            raise ValueError(
                'takes a latitude and longitude, a tile and perhaps a turn, as in "60.53,26.95 at'
                ' 121,122 turned 24.5"'
            )
        latitude, longitude, x, y, turn = map(float, found.groups("0"))
        if abs(latitude) >= 90 or abs(longitude) > 180 or abs(turn) > 360:
            raise ValueError(
                "takes a latitude between -90 and 90, then a longitude from -180 to 180, and a turn"
                " of up to 360 degrees"
            )
        return Origin((int(x), int(y)), complex(longitude, latitude), turn)

    def write(self, value: Origin) -> str:
        """To about a centimeter."""
        (x, y), turn = value.tile, round(value.turn_degrees, 7)
        turned = f" turned {exactly(turn)}" if turn else ""
        return f"{value.place.imag:.7f},{value.place.real:.7f} at {x},{y}{turned}"
