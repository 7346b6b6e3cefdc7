"""Digests of the source that a module may rest on."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Final

# Their compiled code rests on no other layer, so work on the others does not compile them anew.
SIMULATION: Final = ("base", "compiled", "city", "network", "sim")


def layers_behind(module: str) -> tuple[str, ...]:
    """As folders in the package."""
    is_simulation = module.startswith(tuple(f"roadsim.{layer}." for layer in SIMULATION))
    return SIMULATION if is_simulation else (".",)


class Sources:
    """The package in a folder. Each file is read once, so an edit while we run is not seen."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, bytes] = {}

    def digest(self, layers: tuple[str, ...]) -> str:
        """Of their text, and so the same wherever and whenever that was installed."""
        paths = {path for layer in layers for path in (self._folder / layer).rglob("*.py")}
        for path in paths - self._read.keys():
            with suppress(OSError):  # such as an editor's lock, which is a link to nowhere
                name = path.relative_to(self._folder).as_posix()
                text = f"{name!a} {path.read_text('utf-8', 'replace')}"
                self._read[path] = hashlib.sha256(text.encode()).digest()
        digests = sorted(self._read[path] for path in paths & self._read.keys())
        return hashlib.sha256(b"".join(digests)).hexdigest()


ROADSIM: Final = Sources(Path(__file__).parents[1])
