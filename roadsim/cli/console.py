"""Output that is safe on any console, whatever a user's file or its name holds."""

from __future__ import annotations

import codecs
import io
import json
import sys
import unicodedata
from typing import Any

from roadsim.mapfile.legend import ASCII_ARROWS, ASCII_ROADS
from roadsim.text import printable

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


def survive_any_encoding() -> None:
    """Make a console that lacks a character show its nearest look-alike instead of failing."""
    codecs.register_error("look-alike", _look_alikes)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="look-alike")


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_look_alike, error.object[error.start : error.end])), error.end


def _look_alike(character: str) -> str:
    """One character for one, so that carets and tables stay in line."""
    plain = _IN_ASCII.get(character) or unicodedata.normalize("NFKD", character)[0]
    return plain if plain.isascii() else "?"
