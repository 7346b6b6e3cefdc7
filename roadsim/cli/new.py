"""roadsim new"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from roadsim.base.files import write_bytes
from roadsim.cli.console import print_bytes, say
from roadsim.cli.options import ForceFlag, as_typed, parse_size, require_free
from roadsim.mapfile.generators import USUAL_SIZES, MapKind, generate_text


def new(
    kind: Annotated[MapKind, typer.Argument(metavar="KIND", help="blank, grid, city or maze.")],
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="In tiles, up to 4096x4096.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="K", help="The same seed gives the same map.")] = 1,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Without this, the map is printed."),
    ] = None,
    force: ForceFlag = False,
) -> None:
    """Generate a map.

    blank is a commented starter to edit. grid has even blocks. city is a town with avenues,
    one-way streets, roundabouts, parks and water. maze has one way between any two places.

    Examples:
      roadsim new blank -o town.map
      roadsim new city --size 96x64 --seed 7 -o big.map
    """
    width, height = parse_size(size) if size is not None else USUAL_SIZES[kind]
    if output is None or output == Path("-"):
        print_bytes(generate_text(kind, width, height, seed).encode())
        return
    require_free(output, force)
    write_bytes(output, generate_text(kind, width, height, seed).encode())
    say(f"Wrote {output}, {width}x{height} tiles. Play it with: roadsim {as_typed(output)}")
