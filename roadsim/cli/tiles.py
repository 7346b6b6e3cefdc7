"""`roadsim tiles`: copy the bundled art out, for editing."""

from __future__ import annotations

import filecmp
import os
from pathlib import Path
from typing import Annotated, Final

import typer

from roadsim.art.color.colors import BUNDLED_PALETTE
from roadsim.art.tiles.tile_list import LIST_NAME
from roadsim.base import assets
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.cli.console import say

SUBFOLDERS: Final = ("buildings", "sprites", "streets")


def tiles(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make or fill.")],
    force: Annotated[bool, typer.Option("--force", help="Replace files that you changed.")] = False,
) -> None:
    """Copy the bundled tiles, sprites and palette into a folder, for editing.

    Example: roadsim tiles my-tiles
    """
    images = [path for name in ("", *SUBFOLDERS) for path in (assets.TILES / name).glob("*.pcx")]
    sources = {folder / path.relative_to(assets.TILES): path for path in sorted(images)}
    sources[folder / LIST_NAME] = assets.TILES / LIST_NAME
    sources[folder / BUNDLED_PALETTE.name] = BUNDLED_PALETTE
    try:
        for copy, source in sources.items():
            if not force and os.path.lexists(copy) and not filecmp.cmp(copy, source, shallow=False):
                raise RoadsimError(
                    "this file differs from the bundled one, so nothing was copied. "
                    "Choose another folder, or add --force to replace it.",
                    copy,
                )
        for name in SUBFOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RoadsimError(
            f"cannot copy tiles here: {error.strerror}. Choose a folder that you can write to.",
            folder,
        ) from None
    for copy, source in sources.items():
        write_bytes(copy, source.read_bytes())
    say(f"Copied {len(images)} images, {LIST_NAME} and {BUNDLED_PALETTE.name} to {folder}.")
    say("Edit any of them and delete the rest if you like. To see your changes as you save them:")
    say(f'  roadsim play --tiles "{folder}" --palette "{folder / BUNDLED_PALETTE.name}"')
