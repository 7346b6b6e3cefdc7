"""Arguments and flags that several commands share."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.city.grid import Tile
from roadsim.runtime.storage.stored import require_replaceable

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object, for programs.")]
ForceFlag = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Processes = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="The default is one for each core.")
]
MapArgument = Annotated[
    str, typer.Argument(metavar="MAP", help="A map file, or the name of a bundled map.")
]


def parse_tile(text: str) -> Tile:
    found = re.fullmatch(r"\s*\(?(\d{1,9})\s*,\s*(\d{1,9})\)?\s*", text)
    if not found:
        raise RoadsimError(f"{quoted(text)} is not a tile. Write X,Y counted from 0, such as 4,9.")
    return int(found[1]), int(found[2])


def parse_size(text: str, flag: str = "--size") -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not found:
        raise RoadsimError(f"{flag} takes a width and a height as WxH, not {quoted(text)}.")
    return int(found[1]), int(found[2])


def as_typed(path: Path) -> str:
    """For a command that the user may copy."""
    return str(path) if shlex.quote(str(path)) == str(path) else f'"{path}"'


def require_free(output: Path, force: bool) -> None:
    """Fail now if a map cannot be written there, or would replace a file without --force."""
    require_replaceable(output, "map")
    if os.path.isfile(output) and not force:
        raise RoadsimError("this file exists. Choose another name, or add --force.", output)
