"""roadsim maps"""

from __future__ import annotations

from dataclasses import asdict

from roadsim.cli.console import print_json, say
from roadsim.cli.options import JsonFlag
from roadsim.mapfile.bundled import bundled_maps


def maps(as_json: JsonFlag = False) -> None:
    """List the bundled maps.

    Example: roadsim maps
    """
    found = bundled_maps()
    if as_json:
        print_json({"maps": [{**asdict(entry), "path": str(entry.path)} for entry in found]})
        return
    longest = max(len(entry.name) for entry in found)
    for entry in found:
        say(f"{entry.name:<{longest}}  {entry.width:>3}x{entry.height:<3}  {entry.description}")
    say("\nPlay one:        roadsim NAME\nCopy it to edit: roadsim fmt NAME -o town.map")
