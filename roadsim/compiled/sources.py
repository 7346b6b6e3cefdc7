"""Which of a package's files a module rests on, found without running or parsing them.

Parsing the simulation would add a tenth of a second to every start. The patterns here match
anywhere, strings and comments included, so they may find an import too many but never too few.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

# They look ahead, so that a false match cannot swallow a true one.
_FROM: Final = re.compile(r"from(?=([\w. \t\f]*?)\bimport\b[ \t\f]*(\((?:#.*|[^)#])*|.*))")
_IMPORT: Final = re.compile(r"import(?=(.*))")
_WORD: Final = re.compile(r"\w+")


class _Source(NamedTuple):
    digest: bytes
    written_ns: int
    imports: set[str]


class Sources:
    """The package in a folder. Each file is read once."""

    def __init__(self, folder: Path) -> None:
        self._root, self._above = folder.name, str(folder.parent)
        self._dotted = re.compile(rf"{self._root}(?:\s*\.\s*\w+)*")
        self._read: dict[str, _Source] = {}
        self._contents: dict[str, set[str]] = {}

    def behind(self, module: str) -> set[str]:
        """A module, and all of the package that it imports, however indirectly."""
        found, waiting = {module}, [module]
        while waiting:
            new = self._source(waiting.pop()).imports - found
            found |= new
            waiting += new
        return found

    def digest(self, module: str) -> str:
        """Of the text behind a module, and so the same wherever that is installed."""
        digests = (self._source(name).digest for name in sorted(self.behind(module)))
        return hashlib.sha256(b"".join(digests)).hexdigest()

    def fingerprint(self, module: str) -> bytes:
        """Changes when any file behind a module is written."""
        sources = (self._source(name) for name in sorted(self.behind(module)))
        stamps = (b"%d%s" % (source.written_ns, source.digest) for source in sources)
        return hashlib.sha256(b"".join(stamps)).digest()

    def _source(self, module: str) -> _Source:
        if module not in self._read:
            path = self._path(module)
            is_package = os.path.isdir(path)
            path = os.path.join(path, "__init__.py") if is_package else f"{path}.py"
            try:
                with open(path, encoding="utf-8", errors="replace") as file:
                    text, written_ns = file.read(), os.fstat(file.fileno()).st_mtime_ns
            except OSError:
                text, written_ns = "", 0
            package = module if is_package else module.rpartition(".")[0]
            imports = {*self._imports(text.replace("\\\n", " "), package)}
            # The root only leads to the public API, and so to everything. It counts if named.
            imports |= {above for name in (module, *imports) for above in _lineage(name)[1:]}
            digest = hashlib.sha256(f"{module} {text}".encode()).digest()
            self._read[module] = _Source(digest, written_ns, imports)
        return self._read[module]

    def _imports(self, text: str, package: str) -> Iterator[str]:
        for name in self._dotted.findall(",".join(_IMPORT.findall(text))):
            yield from _lineage("".join(name.split()))
        for origin, names in _FROM.findall(text):
            origin = _absolute("".join(origin.split()), package)
            if origin.partition(".")[0] == self._root:
                inside, taken = self._inside(origin), set(_WORD.findall(names))
                modules = inside if "*" in names else inside & taken
                yield from (f"{origin}.{name}" for name in modules)
                if origin != self._root or taken != modules:
                    yield origin

    def _inside(self, package: str) -> set[str]:
        if package not in self._contents:
            path = self._path(package)
            files = os.listdir(path) if os.path.isdir(path) else []
            names = {file.removesuffix(".py") for file in files} - {"__init__", "__pycache__"}
            self._contents[package] = set(filter(str.isidentifier, names))
        return self._contents[package]

    def _path(self, module: str) -> str:
        return os.path.join(self._above, module.replace(".", os.sep))


ROADSIM: Final = Sources(Path(__file__).parents[1])


def _absolute(name: str, package: str) -> str:
    rest = name.lstrip(".")
    if rest == name:
        return name
    base = package.rsplit(".", len(name) - len(rest) - 1)[0]
    return f"{base}.{rest}" if rest else base


def _lineage(module: str) -> list[str]:
    """For a.b.c: a, a.b and a.b.c."""
    parts = module.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]
