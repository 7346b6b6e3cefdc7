"""A file that grows as a game goes on, and can be read meanwhile."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from roadsim.errors import RoadsimError


class Stream:
    """Each write reaches the system whole, or is taken back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._size = 0
        try:
            self._file = open(path, "wb", buffering=0)  # noqa: SIM115 (closed by `close`)
        except OSError as error:
            raise self._failure(error) from None

    def write(self, content: bytes) -> None:
        rest = memoryview(content)
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._size)
            raise self._failure(error) from None
        self._size += len(content)

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _failure(self, error: OSError) -> RoadsimError:
        return RoadsimError(
            f"cannot write to this file: {error.strerror}. Make room, or choose another folder.",
            self.path,
        )
