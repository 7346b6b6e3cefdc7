"""roadsim maps"""

from __future__ import annotations

from dataclasses import asdict

from roadsim.cli.console import print_json, say
from roadsim.cli.options import JsonFlag
from roadsim.mapfile.bundled import BundledMap, bundled_maps, lessons


def maps(as_json: JsonFlag = False) -> None:
    """List the bundled maps.

    Example: roadsim maps
    """
    found = {"maps": bundled_maps(), "lessons": lessons()}
    if as_json:
        print_json({kind: [*map(_as_json, entries)] for kind, entries in found.items()})
        return
    _list(found["maps"])
    say("\nLessons, for roadsim compare:")
    _list(found["lessons"])
    say("\nPlay one:        roadsim NAME\nCopy it to edit: roadsim fmt NAME -o town.map")


def _as_json(entry: BundledMap) -> dict[str, object]:
    return {**asdict(entry), "path": str(entry.path)}


def _list(entries: list[BundledMap]) -> None:
    longest = max(len(entry.name) for entry in entries)
    for entry in entries:
        say(f"{entry.name:<{longest}}  {entry.width:>3}x{entry.height:<3}  {entry.description}")
