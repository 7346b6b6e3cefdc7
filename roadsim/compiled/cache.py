"""Where compiled code is kept, and how that mends itself."""

from __future__ import annotations

import hashlib
import io
import os
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Final

from roadsim.base.assets import private_temporary_folder, user_cache_folder
from roadsim.compiled.sources import ROADSIM

KEPT_DAYS: Final = 14
_NAME_LENGTH: Final = 16
_SEAL_BYTES: Final = 4
_SWITCHES: Final = ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")  # of numba's


@cache
def cache_folder(module: str, has_shortcuts: bool) -> Path | None:
    """A folder named after all that `module` imports, since numba watches only its own file.

    Code that was compiled without the shortcuts is slower, and so is kept apart.
    """
    if not __file__.isprintable():
        return None  # numba cannot cache under a path that the locale cannot decode
    making = f"{_toolchain()} {has_shortcuts}".encode()
    name = hashlib.sha256(making + ROADSIM.fingerprint(module)).hexdigest()
    for find_root in (user_cache_folder, private_temporary_folder):
        if root := find_root():
            with suppress(OSError):
                return _made_sound(root / "compiled" / name[:_NAME_LENGTH])
    return None


def world_folder(has_shortcuts: bool) -> Path | None:
    return cache_folder("roadsim.sim.world", has_shortcuts)


def linking_folder() -> Path | None:
    return cache_folder("roadsim.compiled.linking", True)


def is_warm() -> bool:
    """Whether the whole simulation is compiled on disk already."""
    return has_note(world_folder(has_note(linking_folder(), "works")), "warm")


def has_note(folder: Path | None, name: str) -> bool:
    return folder is not None and os.path.exists(folder / name)


def note(folder: Path | None, name: str) -> None:
    if folder:
        with suppress(OSError):
            (folder / name).touch()


def seal_files_of(kernel: Any, folder: Path) -> None:
    """Have numba end each file with a checksum, and carry on if it cannot write one."""
    try:
        files, save = kernel._cache._cache_file, kernel._cache.save_overload
        open_plain = files._open_for_write
    except AttributeError:  # another numba
        note(folder, "unsealed")
        return

    @contextmanager
    def open_sealed(path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with open_plain(path) as file:
            file.write(content.getvalue() + _seal_of(content.getvalue()))

    def save_if_possible(*arguments: Any) -> None:
        with suppress(OSError):
            save(*arguments)

    files._open_for_write, kernel._cache.save_overload = open_sealed, save_if_possible


def prune_caches() -> None:
    """Delete the compiled code that nothing has used for a while, such as an older version's."""
    for folder in (user_cache_folder() / "compiled").glob("?" * _NAME_LENGTH):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder)


def _made_sound(folder: Path) -> Path:
    """Checked before numba looks, because damaged machine code would end the process."""
    if not has_note(folder, "unsealed") and not all(map(_is_whole, folder.glob("*/*.nb[ic]"))):
        shutil.rmtree(folder)
        for warm in folder.parent.glob("*/warm"):
            warm.unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    for each in (folder, *filter(Path.is_dir, folder.iterdir())):
        tempfile.TemporaryFile(dir=each).close()
    os.utime(folder)  # so that it is not pruned
    return folder


def _is_whole(file: Path) -> bool:
    with suppress(OSError):
        content = file.read_bytes()
        return content[-_SEAL_BYTES:] == _seal_of(content[:-_SEAL_BYTES])
    return False


def _seal_of(content: bytes) -> bytes:
    # It starts from 1, so that a file of zeros has no right seal.
    return zlib.crc32(content, 1).to_bytes(_SEAL_BYTES)


@cache
def _toolchain() -> str:
    """With the processor, since machines that share a home folder each need their own code."""
    from llvmlite import binding as llvm  # which loads far sooner than numba

    processor = llvm.get_process_triple() + llvm.get_host_cpu_name()
    with suppress(RuntimeError):  # LLVM does not know them on every system
        processor += llvm.get_host_cpu_features().flatten()
    switches = [os.environ.get(f"NUMBA_{name}") for name in _SWITCHES]
    return f"{sys.version} {version('numba')} {processor} {switches} {__file__}"
