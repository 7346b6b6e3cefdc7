"""Writing several files into a folder: all of them, or none."""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading, writing
from roadsim.runtime.storage.stored import require_replaceable


def write_folder(folder: Path, files: dict[str, bytes], force: bool) -> None:
    """Without `force`, none may differ from a file that is there. Other files are left alone."""
    is_new = not os.path.isdir(folder)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if os.path.lexists(folder) else error.strerror
        raise RoadsimError(f"cannot make this folder: {cause}. Choose another.", folder) from None
    try:
        with ExitStack() as drafts:  # which take their places only when the last is written
            for name, content in files.items():
                _require_spare(folder / name, content, force)
                draft = drafts.enter_context(writing(folder / name))
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _require_spare(path: Path, content: bytes, force: bool) -> None:
    require_replaceable(path, "scenario")
    if os.path.isfile(path) and not force:
        with reading(path, "file") as file:
            is_same = file.read(len(content) + 1) == content
        if not is_same:
            raise RoadsimError(
                "this file differs from the new one, so nothing was written. Choose another"
                " folder, or add --force to replace it.",
                path,
            )
