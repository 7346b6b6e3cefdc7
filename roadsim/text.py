"""Text as people save it, and text made safe to show."""

from __future__ import annotations

import difflib
import math
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from roadsim.errors import RoadsimError

LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
CODE_PAGES = ("cp1252", "cp437")
_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", *CODE_PAGES)
_CTRL_Z = "\x1a"
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian, Hindi and emoji
_NOT_TEXT = "this is a binary file, or damaged text. If it is the right file, save it as UTF-8."


def encoding_of(content: bytes, path: Path | None, among: Iterable[str] = _ENCODINGS) -> str:
    from charset_normalizer import from_bytes

    # No threshold, since tables and drawings are more punctuation than it expects of text.
    if (best := from_bytes(content, cp_isolation=list(among), threshold=math.inf).best()) is None:
        raise RoadsimError(_NOT_TEXT, path)
    return best.encoding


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
