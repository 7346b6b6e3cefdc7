"""A file that grows as a game goes on, and can be read meanwhile."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from roadsim.base.errors import RoadsimError


class Stream:
    """Each write reaches the system whole, or is taken back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._size = 0  # of what is written for good
        self._has_tail = False
        try:
            self._file = open(path, "wb", buffering=0)  # noqa: SIM115 (closed by `close`)
        except OSError as error:
            raise self._failure(error) from None

    def write(self, content: bytes, for_now: bool = False) -> None:
        """What is written `for_now` gives way to the next write, so a pipe gets none of it."""
        if for_now and not self.path.is_file():
            return
        rest = memoryview(content)
        try:
            if self._has_tail:
                self._file.truncate(self._file.seek(self._size))
            self._has_tail = for_now
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._size)
            raise self._failure(error) from None
        self._size += 0 if for_now else len(content)

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _failure(self, error: OSError) -> RoadsimError:
        return RoadsimError(
            f"cannot write to this file: {error.strerror}. Make room, or choose another folder.",
            self.path,
        )
