"""Reading within a size limit, and writing so that a failure loses nothing."""

from __future__ import annotations

import itertools
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from roadsim.base.errors import RoadsimError


@contextmanager
def reading(path: Path, what: str) -> Iterator[BinaryIO]:
    """Open a user's file. `what` names its kind in messages, such as "map"."""
    _require_nameable(path)
    try:
        with open(path, "rb") as file:
            yield file
    except FileNotFoundError:
        raise RoadsimError(f"no such {what}. Check the name and the folder.", path) from None
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror
        raise RoadsimError(
            f"cannot read this {what}: {cause}. Name a readable file.", path
        ) from None


def read_bytes(path: Path, what: str, limit_bytes: int) -> bytes:
    with reading(path, what) as file:
        content = file.read(limit_bytes + 1)
    if len(content) > limit_bytes:
        raise RoadsimError(
            f"too large for a {what}: the limit is {limit_bytes:,} bytes. Is it the right file?",
            path,
        )
    return content


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write to a draft, which replaces `path` only when the block ends well."""
    _require_nameable(path)
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            # Renaming would replace a pipe or a device. A folder fails here, as it should.
            with open(target, "wb") as file:
                yield file
            return
        draft = _draft_beside(target)
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise _cannot_write(path, error.strerror) from None


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


def require_writable(path: Path) -> None:
    """Fail now, before long work, if `path` cannot be written later."""
    _require_nameable(path)
    if os.path.isdir(path):
        raise _cannot_write(path, "it is a folder")
    if os.path.exists(path) and not os.path.isfile(path):
        return
    draft = _draft_beside(Path(os.path.realpath(path)))
    try:
        with suppress(FileNotFoundError):
            path.stat()  # fails for a name that is too long, which the draft's is not
        draft.touch(exist_ok=False)
        draft.unlink()
    except OSError as error:
        raise _cannot_write(path, error.strerror) from None


def rename(path: Path, new: Path) -> None:
    try:
        os.rename(os.path.realpath(path), new)
    except OSError as error:
        raise _cannot_write(new, error.strerror) from None


def free_path(first: Path) -> Path:
    return next_free_path(first) if os.path.lexists(first) else first


def next_free_path(first: Path) -> Path:
    """Beside it, with -2, -3 or a later number before its suffix."""
    paths = (first.with_stem(f"{first.stem}-{number}") for number in itertools.count(2))
    return next(path for path in paths if not os.path.lexists(path))


def _require_nameable(path: Path) -> None:
    with suppress(UnicodeError):
        if b"\0" not in os.fsencode(path):
            return
    raise RoadsimError("this system's file names cannot hold such characters. Rename it.", path)


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")


def _cannot_write(path: Path, cause: str | None) -> RoadsimError:
    return RoadsimError(
        f"cannot write this file: {cause}. Choose a folder that exists, is writable and has room.",
        path,
    )
