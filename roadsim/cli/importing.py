"""`roadsim import`: a real town as a map."""

from __future__ import annotations

import os
import re
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.cli.console import print_json, say
from roadsim.cli.options import ForceFlag, JsonFlag, as_typed, require_free
from roadsim.cli.progress import status_line
from roadsim.mapfile.osm import is_osm_data, map_beside, town_name
from roadsim.mapfile.osm.data.box import Box


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


def import_command(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="An .osm, .osm.gz, .osm.bz2 or .osm.pbf file."),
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
    from roadsim.mapfile.osm.data.download import download, find_place
    from roadsim.mapfile.osm.importing import import_town

    if place is not None and box is not None:
        raise RoadsimError("--place and --box both say where the town is. Give one of them.")
    if not (file or box or (place and place.strip())):
        raise RoadsimError('say which town: give a FILE, --place "NAME" or --box W,S,E,N.')
    area = Box.parse(box) if box is not None else None
    name = place.split(",")[0].strip() if place else town_name(file) if file else ""
    stem = re.sub(r"\W+", "-", name).strip("-").lower() or "town"
    output = output or Path(f"{stem}.map")
    if is_osm_data(output) or (file and os.path.realpath(file) == os.path.realpath(output)):
        raise RoadsimError("-o names the map to write, not the data. End it in .map.", output)
    require_free(output, force)

    found = ""
    with status_line() as progress:
        if place:
            found, area = find_place(place, progress)
        data = download(area, progress) if area and not file else file
        assert data
        keep_left = None if drive is None else drive is Side.LEFT
        try:
            summary = import_town(data, output, area, keep_left, name or output.stem, progress)
        except RoadsimError as error:
            # A download's file is ours, and its name would mean nothing.
            raise error if file or error.file != data else RoadsimError(error.message) from None
    if json:
        print_json({"map": str(output), "place": found or None, **asdict(summary)})
        return
    if found:
        say(f"Found {found}, and took --box={area}")
    say("\n".join(summary.lines))
    size = f"{summary.width}x{summary.height} tiles"
    say(f"Wrote {output}, {size}. Play it with: roadsim {as_typed(output)}")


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
