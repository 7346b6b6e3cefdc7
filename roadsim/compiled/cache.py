"""Where compiled code is kept, and how that mends itself."""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Final

from roadsim.base.assets import private_temporary_folder, user_cache_folder
from roadsim.compiled.sources import ROADSIM, SIMULATION

KEPT_DAYS: Final = 14
_NAME_LENGTH: Final = 16
_SEAL_BYTES: Final = 4
_SWITCHES: Final = ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")  # of numba's


@cache
def cache_folder(layers: tuple[str, ...] = SIMULATION) -> Path | None:
    """A folder named after all their source, since numba watches only a kernel's own file."""
    name = hashlib.sha256(f"{_toolchain()} {ROADSIM.digest(layers)}".encode()).hexdigest()
    for find_root in (user_cache_folder, private_temporary_folder):
        if root := find_root():
            with suppress(OSError):
                return _made_sound(root / "compiled" / name[:_NAME_LENGTH])
    return None


def is_warm() -> bool:
    """Whether the whole simulation is compiled on disk already."""
    folder = cache_folder()
    return folder is not None and os.path.exists(folder / "warm")


def note_warm() -> None:
    if folder := cache_folder():
        with suppress(OSError):
            (folder / "warm").touch()


def prune_caches() -> None:
    """Delete the compiled code that nothing has used for a while, such as an older version's."""
    for folder in (user_cache_folder() / "compiled").glob("?" * _NAME_LENGTH):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder)


def _made_sound(folder: Path) -> Path:
    """Checked before numba looks, because damaged machine code would end the process."""
    if not all(map(_is_whole, folder.glob("*/*.nb[ic]"))):
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for each in (folder, *filter(Path.is_dir, folder.iterdir())):
        tempfile.TemporaryFile(dir=each).close()
    os.utime(folder)  # so that it is not pruned
    return folder


def _is_whole(file: Path) -> bool:
    with suppress(OSError):
        content = file.read_bytes()
        return content[-_SEAL_BYTES:] == seal_of(content[:-_SEAL_BYTES])
    return False


def seal_of(content: bytes) -> bytes:
    # It starts from 1, so that a file of zeros has no right seal.
    return zlib.crc32(content, 1).to_bytes(_SEAL_BYTES)


def _toolchain() -> str:
    """With the processor, since machines that share a home folder each need their own code."""
    from llvmlite import binding as llvm  # which loads far sooner than numba

    processor = llvm.get_process_triple() + llvm.get_host_cpu_name()
    with suppress(RuntimeError):  # LLVM does not know them on every system
        processor += llvm.get_host_cpu_features().flatten()
    switches = [os.environ.get(f"NUMBA_{name}") for name in _SWITCHES]
    return f"{sys.version} {version('numba')} {processor} {switches}"
