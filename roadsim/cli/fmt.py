"""roadsim fmt"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.files import free_path, write_bytes
from roadsim.cli.console import print_bytes, say, warn
from roadsim.cli.options import ForceFlag, MapArgument, require_free
from roadsim.mapfile.bundled import find_map
from roadsim.mapfile.checks.doubtful_letters import doubtful_letters
from roadsim.mapfile.checks.shifting import Displacement, Shifted, with_places_moved
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import Reading, map_bytes, parse_map
from roadsim.mapfile.syntax.encodings import grid_text
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.mapfile.syntax.problems import MapError

_NAMES = {Spelling.BOX: "box drawing", Spelling.ASCII: "ASCII", Spelling.CP437: "CP437"}


def fmt(
    map_name: MapArgument,
    spelling: Annotated[Spelling, typer.Option("--to", help="The new spelling.")] = Spelling.BOX,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write a copy instead; - prints it."),
    ] = None,
    force: ForceFlag = False,
) -> None:
    """Rewrite a map in box drawing, ASCII or CP437.

    Comments, settings, markers, arrows and o x / \\ stay. A conversion that would change the
    roads is refused. If the town has moved, as by a new first row, its X,Y lines follow it.

    Examples:
      roadsim fmt town.map
      roadsim fmt classic --to ascii -o mine.map
    """
    source = find_map(map_name)
    if output is None and source != Path(map_name):
        raise RoadsimError("a bundled map is not rewritten. For a copy, add -o FILE.", map_name)
    target = output or source
    before = map_bytes(source)
    reading, shift = _reading_of(grid_text(before, source), source)
    line_end = "\r\n" if b"\r\n" in before or b"\r\0\n" in before else "\n"
    after = respelled(reading, spelling, line_end)

    if doubt := doubtful_letters(before, reading.layout):
        warn(doubt.headline)
    in_place = os.path.realpath(target) == os.path.realpath(source)
    if target == Path("-"):
        print_bytes(after)
    elif in_place and after == before:
        say(f"{target} is already in {_NAMES[spelling]}.")
    else:
        require_free(target, force or in_place)
        if in_place and doubt:
            write_bytes(original := free_path(source.with_stem(f"{source.stem}-old")), before)
            warn(f"The original is kept as {original}.")
        write_bytes(target, after)
        moved = f", and moved its X,Y lines {shift}" if shift else ""
        say(f"Wrote {target} in {_NAMES[spelling]}{moved}.")
        settings = reading.city.settings
        has_paths = settings.palette or settings.tiles
        if has_paths and parse_map(grid_text(after, target), target).city.settings != settings:
            warn(f"{target}: warning: its palette and tiles paths now start from another folder.")


def _reading_of(text: str, source: Path) -> tuple[Reading, Displacement | None]:
    """With the move that its X,Y lines had to make, if any."""
    try:
        return parse_map(text, source), None
    except MapError as error:
        shift = next((each.shift for each in error.problems if isinstance(each, Shifted)), None)
        if shift is None:
            raise
    return parse_map(with_places_moved(lay_out(text, source), shift), source), shift
