"""The pen language, in which a line such as `C#E7S7W7N7` draws an outline."""

from __future__ import annotations

import re
import unicodedata
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import STEP_X, STEP_Y, Tile

MAX_OUTLINE_CHARACTERS: Final = 2000
MAX_REACH: Final = 500  # cells from where the pen starts, and so the longest stroke
MAX_TRAVEL: Final = 10_000  # cells printed by all the strokes together

Drawing = dict[Tile, str]

_HEADINGS: Final = "ESWN"
_COMMAND: Final = re.compile(
    r"C(?P<ink>.?)|(?P<heading>[ESWN])|(?P<jump>J)\s*(?P<skip>[0-9]*)|(?P<count>[0-9]+)"
    r"|\s+|(?P<unknown>.)",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)


def draw(outline: str, source: str = "outline", line: int = 1, column: int = 1) -> Drawing:
    """The characters that an outline prints, by cell. The pen starts at 0,0 going east with `#`.

    `source`, `line` and `column` say where the outline stands, for messages.
    """

    def refuse(offset: int, problem: str) -> RoadsimError:
        return RoadsimError(problem, source, line, column + offset)

    if len(outline) > MAX_OUTLINE_CHARACTERS:
        raise refuse(
            MAX_OUTLINE_CHARACTERS,
            f"an outline may have {MAX_OUTLINE_CHARACTERS:,} characters at most. Shorten it.",
        )
    drawing: Drawing = {}
    x = y = heading = travel = 0
    ink = "#"
    for command in _COMMAND.finditer(outline):
        at = command.start()
        if command["unknown"]:
            raise refuse(
                at,
                f"unknown pen command {command['unknown']!r}. "
                "Use C and a character, N, S, E, W, a number, or J and a number.",
            )
        if command["ink"] is not None:
            ink = command["ink"]
            if not fills_one_cell(ink):
                raise refuse(at, "C needs a printable, single-width character after it, as in C#.")
        elif command["heading"]:
            heading = _HEADINGS.index(command["heading"].upper())
        elif command["jump"] and not command["skip"]:
            raise refuse(at, "J needs the number of cells to jump, as in J3.")
        elif digits := command["count"] or command["skip"]:
            length = int(digits)
            end_x, end_y = x + STEP_X[heading] * length, y + STEP_Y[heading] * length
            if max(abs(end_x), abs(end_y)) > MAX_REACH:
                shown = digits if len(digits) <= 12 else digits[:12] + "..."
                raise refuse(
                    at,
                    f"the length {shown} takes the pen more than {MAX_REACH} cells "
                    "from its start. Use a smaller number.",
                )
            if command["count"]:
                travel += length
                if travel > MAX_TRAVEL:
                    raise refuse(at, f"the pen runs dry after {MAX_TRAVEL:,} cells. Draw less.")
                for step in range(length):
                    drawing[x + STEP_X[heading] * step, y + STEP_Y[heading] * step] = ink
            x, y = end_x, end_y
    return drawing


def rows_of(drawing: Drawing) -> list[str]:
    """A drawing as lines of text, which take in the cell where the pen started."""
    if not drawing:
        return []
    xs, ys = zip((0, 0), *drawing, strict=True)
    columns = range(min(xs), max(xs) + 1)
    return [
        "".join(drawing.get((x, y), " ") for x in columns).rstrip()
        for y in range(min(ys), max(ys) + 1)
    ]


def fills_one_cell(character: str) -> bool:
    return (
        len(character) == 1
        and character.isprintable()
        and not unicodedata.category(character).startswith("M")
        and unicodedata.east_asian_width(character) not in ("W", "F")
    )
