"""Text as people save it, and text made safe to show."""

from __future__ import annotations

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from roadsim.errors import RoadsimError
from roadsim.files import read_bytes

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 4096
_DOS_LETTERS_AND_LINES = bytes([*range(0x80, 0x91), *range(0x98, 0xA6), *range(0xB3, 0xDB), 0xFD])
_WINDOWS_LETTERS = bytes([0xB2, *range(0xE0, 0xFD)])
_CTRL_Z = "\x1a"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")


def read_text(path: Path, what: str, limit_bytes: int) -> str:
    return decode(read_bytes(path, what, limit_bytes), path)


def decode(content: bytes, path: Path | None, *, complete: bool = True) -> str:
    """A file's text, with `\\n` line ends. If not `complete`, it may stop in mid-character."""
    encoding = encoding_of(content, complete=complete)
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(content, complete)
    except UnicodeError:
        name = encoding.removesuffix("-sig").upper()
        message = f"this starts as {name} text but is damaged. Save it again as UTF-8."
        raise RoadsimError(message, path) from None
    text = text.rstrip(_CTRL_Z + "\r\n") + "\n" if _CTRL_Z in text[-8:] else text
    sample = text[:_SAMPLE]
    if "\0" in text or len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise RoadsimError("this is a binary file, not text. Is it the right file?", path)
    return with_plain_line_ends(text)


def with_plain_line_ends(text: str) -> str:
    for line_end in LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text.removeprefix("\ufeff")


def encoding_of(content: bytes, *, complete: bool = True) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    if b"\0" in content[:_SAMPLE]:
        for encoding in ("utf-16-le", "utf-16-be"):
            if _is_unmarked_utf16(content[:_SAMPLE], encoding):
                return encoding
    if _decodes(content, "utf-8", complete):
        return "utf-8"
    fewer_dos = _count(content, _DOS_LETTERS_AND_LINES) < _count(content, _WINDOWS_LETTERS)
    return "cp1252" if fewer_dos and _decodes(content, "cp1252", complete) else "cp437"


def printable(text: str) -> str:
    """Text with each character that could steer a terminal replaced by a visible one."""
    return text if text.isprintable() else "".join(map(_visible, text))


def quoted(text: str, limit: int = 40) -> str:
    """A user's words, shortened and made safe for a message."""
    return f'"{printable(text if len(text) <= limit else text[: limit - 3] + "...")}"'


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about a misspelled word, or nothing."""
    close = difflib.get_close_matches(word[:100].lower(), list(choices), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if character < " ":
        return chr(ord("␀") + ord(character))
    return " " if unicodedata.category(character) == "Zs" else "\ufffd"


def _is_unmarked_utf16(sample: bytes, encoding: str) -> bool:
    high_bytes = sample[1::2] if encoding.endswith("le") else sample[::2]
    latin_or_box_drawing = high_bytes.count(0x00) + high_bytes.count(0x25)
    return latin_or_box_drawing > 0.9 * len(high_bytes) > 0


def _decodes(content: bytes, encoding: str, complete: bool) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(content, complete)
    except UnicodeError:
        return False
    return True


def _count(content: bytes, wanted: bytes) -> int:
    return len(content) - len(content.translate(None, wanted))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
