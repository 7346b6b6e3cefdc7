"""Text as people save it, and text made safe to show."""

from __future__ import annotations

import codecs
import difflib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from roadsim.base.errors import RoadsimError

LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
WINDOWS_1252 = "cp1252"
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")  # the longest mark first
_SAMPLE_BYTES = 4096
_CTRL_Z = "\x1a"
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian, Hindi and emoji
_ODD_SPACES = {
    **dict.fromkeys([0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000], " "),
    **dict.fromkeys([0x180E, 0x200B, 0x2060, 0xFEFF], ""),
}
_NOT_TEXT = "this is a binary file, or damaged text. If it is the right file, save it as UTF-8."


def encoding_of(content: bytes, *, complete: bool = True) -> str:
    """By a byte order mark or UTF-16's zero bytes; else UTF-8; else Windows-1252.

    If not `complete`, the content may stop in mid-character.
    """
    for encoding in _MARKED:
        if content.startswith("\ufeff".encode(encoding)):
            return encoding
    if b"\0" in (sample := content[:_SAMPLE_BYTES]):
        # The high byte of a Latin letter is 0, and that of box drawing is 0x25.
        even, odd = (half.count(0x00) + half.count(0x25) for half in (sample[::2], sample[1::2]))
        if max(even, odd) > len(sample) / 4:
            return "utf-16-be" if even > odd else "utf-16-le"
    with suppress(UnicodeError):
        codecs.getincrementaldecoder("utf-8")().decode(content, complete)
        return "utf-8"
    return WINDOWS_1252


def decode(content: bytes, path: Path | None, encoding: str) -> str:
    """A file's text, with `\\n` line ends and without the Ctrl-Z that DOS ends it with."""
    text = content.decode(encoding, "replace")
    if "\0" in text or text.startswith("\ufffe"):  # neither is a character of any text
        raise RoadsimError(_NOT_TEXT, path)
    text = text.rstrip(_CTRL_Z + "\r\n") + "\n" if _CTRL_Z in text[-8:] else text
    return with_plain_line_ends(text)


def with_plain_line_ends(text: str) -> str:
    for line_end in LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text.removeprefix("\ufeff")


def with_plain_spaces(text: str) -> str:
    """As it looks: a no-break or thin space is a plain one, and one of no width is gone."""
    return text if text.isascii() else text.translate(_ODD_SPACES)


def printable(text: str) -> str:
    """Text with each character that could steer a terminal replaced by a visible one."""
    return text if text.isprintable() else "".join(map(_visible, text))


def is_printable(text: str) -> bool:
    return all(each.isprintable() or each in _JOINERS for each in text)


def one_line(text: str) -> str:
    """The words of a text, with one space in place of whatever parts them or cannot be shown."""
    return " ".join("".join(each if is_printable(each) else " " for each in text).split())


def quoted(text: str, limit: int = 40) -> str:
    """A user's words, shortened and made safe for a message."""
    return f'"{printable(text if len(text) <= limit else text[: limit - 3] + "...")}"'


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about a misspelled word, or nothing."""
    close = difflib.get_close_matches(word[:100].lower(), list(choices), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def _visible(character: str) -> str:
    if is_printable(character):
        return character
    if character < " ":
        return chr(ord("␀") + ord(character))
    return " " if unicodedata.category(character) == "Zs" else "\ufffd"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
