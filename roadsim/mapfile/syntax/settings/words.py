"""Splits a setting's value into its parts and words, in one pass.

No pattern in the package is possessive or atomic: Python 3.11.2, which Debian 12 has, gets those
wrong.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(^|\s);.*")
_QUOTES = re.compile('"+')
_BLANKS = re.compile(r"\s*")
_END_OF_PART = re.compile(r",|(?<![^\s,]);|\Z")


class Clause(NamedTuple):
    text: str
    is_quoted: bool


def parts_of(text: str) -> Iterator[Clause]:
    """What stands between the commas, up to any comment. Raises ValueError with a whole message."""
    at = 0
    while True:
        at = _after_blanks(text, at)
        if text.startswith('"', at):
            inside, end = _quoted_at(text, at)
            if inside is None or text[end : end + 1] not in ",;":
                raise ValueError('a name in quotes must end with ". Write a " inside it as "".')
            yield Clause(inside, True)
        else:
            end = next(_END_OF_PART.finditer(text, at)).start()
            if bare := text[at:end].strip():
                yield Clause(bare, False)
        if not text.startswith(",", end):
            return
        at = end + 1


def words_of(text: str, units: Container[str]) -> list[str]:
    """What stands between spaces or commas. A number keeps any of these units that follows it."""
    words: list[str] = []
    for word in text.replace(",", " ").split():
        if word in units and words and words[-1].removesuffix(".")[-1:].isdigit():
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def bare(text: str) -> str:
    """A value of one part, without its quotes or its comment."""
    if text.startswith('"'):
        inside, end = _quoted_at(text, 0)
        if inside is not None and text[end : end + 1] in ("", ";"):
            return inside
    return without_comment(text)


def without_comment(text: str) -> str:
    return _COMMENT.sub("", text).strip()


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _quoted_at(text: str, start: int) -> tuple[str | None, int]:
    """What is inside the quotes that open here, if they close, and where the text goes on."""
    for run in _QUOTES.finditer(text, start + 1):
        if len(run[0]) % 2:
            inside = text[start + 1 : run.end() - 1].replace('""', '"')
            return inside, _after_blanks(text, run.end())
    return None, start


def _after_blanks(text: str, start: int) -> int:
    return next(_BLANKS.finditer(text, start)).end()
