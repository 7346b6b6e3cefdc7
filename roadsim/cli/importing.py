"""`roadsim import`: a real town as a map."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import ForceFlag, JsonFlag, as_typed, require_free
from roadsim.cli.progress import status_line
from roadsim.mapfile.osm import is_osm_data, map_beside, town_name
from roadsim.mapfile.osm.data.box import Box

if TYPE_CHECKING:
    from roadsim.mapfile.osm.data.download import Match


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


def import_command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="An .osm, .osm.gz, .osm.bz2, .pbf or .json file."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="MAP", help="By default, named after the town."),
    ] = None,
    box: Annotated[
        str | None,
        typer.Option(
            metavar="W,S,E,N", help="Take only this part, in degrees. With no FILE, download it."
        ),
    ] = None,
    place: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take up to 3 by 3 km round this place.")
    ] = None,
    match: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Take this one of the places found, not the first."),
    ] = None,
    drive: Annotated[
        Side | None,
        typer.Option(
            metavar="left|right", case_sensitive=False, help="By default, as the data shows."
        ),
    ] = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Make a map of a real town, from OpenStreetMap.

    Without a FILE, the data is downloaded. A town may be up to 10 km each way.

    Examples:
      roadsim import town.osm.pbf -o town.map
      roadsim import finland.osm.pbf --box 24.93,60.16,24.96,60.18 -o helsinki.map
      roadsim import --place "Kotka, Finland"
    """
    from roadsim.mapfile.osm.data.download import download
    from roadsim.mapfile.osm.importing import import_town

    if place is not None and box is not None:
        raise RoadsimError("--place and --box both say where the town is. Give one of them.")
    if not (file or box or (place and place.strip())):
        raise RoadsimError('say which town: give a FILE, --place "NAME" or --box W,S,E,N.')
    if match and not place:
        raise RoadsimError('--match chooses among the places found. Add --place "NAME".')
    area = Box.parse(box) if box is not None else None
    name = place.split(",")[0].strip() if place else town_name(file) if file else ""
    stem = re.sub(r"\W+", "-", name).strip("-").lower() or "town"
    output = output or Path(f"{stem}.map")
    if is_osm_data(output) or (file and os.path.realpath(file) == os.path.realpath(output)):
        raise RoadsimError("-o names the map to write, not the data. End it in .map.", output)
    require_free(output, force)

    found = _chosen(place, match or 1, warn if json else say) if place else None
    area = found.box if found else area
    with status_line() as progress:
        data = download(area, progress) if area and not file else file
        assert data
        keep_left = None if drive is None else drive is Side.LEFT
        try:
            summary = import_town(data, output, area, keep_left, name or output.stem, progress)
        except RoadsimError as error:
            if error.file == data:
                error.file = file  # a download's file is ours, and its name would mean nothing
                if found:
                    error.message += f" The search chose {found}: for another, use --match."
            raise
    if json:
        print_json({"map": str(output), "place": found and found.name, **asdict(summary)})
        return
    say("\n".join(summary.lines))
    size = f"{summary.width}x{summary.height} tiles"
    say(f"Wrote {output}, {size}. Play it with: roadsim {as_typed(output)}")


def _chosen(place: str, number: int, tell: Callable[[str], None]) -> Match:
    """Says what was found, before the long wait for it."""
    from roadsim.mapfile.osm.data.download import find_place

    with status_line() as progress:
        matches = dict(enumerate(find_place(place, progress), 1))
    if found := matches.pop(number, None):
        tell(f"Found {found}, and took --box={found.box}")
    if matches:
        tell("For another match, add:" if found else "To choose a match, add:")
    for other, each in matches.items():
        tell(f"  --match {other}  {each}")
    if not found:
        raise RoadsimError(f"there is no match {number}. Choose one of those listed.")
    return found


def imported(data: Path) -> Path:
    """The map beside a file of data, which is made first if it is not there yet."""
    from roadsim.mapfile.osm.importing import import_town

    output = map_beside(data)
    if output.exists():
        say(f"Opening {output}, which was imported before. To start afresh, delete it.")
        return output
    with status_line() as progress:
        summary = import_town(data, output, progress=progress)
    say("\n".join([*summary.lines, f"Wrote {output}."]))
    return output
