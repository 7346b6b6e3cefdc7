"""Output that is safe on any console, whatever a user's file or its name holds."""

from __future__ import annotations

import codecs
import errno
import io
import json
import sys
import unicodedata
from typing import Any, TextIO

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable
from roadsim.mapfile.syntax.legend import ASCII_ARROWS, ASCII_ROADS

_IN_ASCII = ASCII_ROADS | ASCII_ARROWS


def say(text: str = "") -> None:
    print(_harmless(text))


def warn(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report))


def print_bytes(content: bytes) -> None:
    """Send a file's content to standard output as it is."""
    sys.stdout.flush()
    sys.stdout.buffer.write(content)
    sys.stdout.flush()


def survive_any_console() -> None:
    """Show look-alikes for characters that it lacks, and say so if it is full or closed."""
    codecs.register_error("look-alike", _look_alikes)
    sys.stdout = _guarded(sys.stdout, is_essential=True)
    sys.stderr = _guarded(sys.stderr, is_essential=False)


def _guarded(stream: TextIO | None, is_essential: bool) -> TextIO:
    if stream and not isinstance(stream, io.TextIOWrapper):
        return stream
    outlet = _Outlet(stream and getattr(stream.buffer, "raw", stream.buffer), is_essential)
    encoding = stream.encoding if stream else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(outlet), encoding, "look-alike", line_buffering=True)


class _Outlet(io.RawIOBase):
    """Fails once at most, so that the flush at exit is quiet."""

    def __init__(self, file: Any, is_essential: bool) -> None:
        self._file, self._may_fail = file, is_essential

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._file and self._file.isatty())

    def fileno(self) -> int:
        return int(self._file.fileno()) if self._file else super().fileno()

    def write(self, content: Any) -> int:
        try:
            if self._file is None:
                raise OSError(errno.EBADF, "it is closed")
            return int(self._file.write(content) or 0)
        except OSError as error:
            if not self._may_fail:
                return len(content)
            self._may_fail = False
            if isinstance(error, BrokenPipeError):  # a reader such as head has seen enough
                raise
            message = f"cannot write to standard output: {error.strerror}. Send it elsewhere."
            raise RoadsimError(message) from None


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_look_alike, error.object[error.start : error.end])), error.end


def _look_alike(character: str) -> str:
    """One character for one, so that carets and tables stay in line."""
    plain = _IN_ASCII.get(character) or unicodedata.normalize("NFKD", character)[0]
    return plain if plain.isascii() else "?"
