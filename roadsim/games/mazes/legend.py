"""What the characters of a prize maze mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final, Literal

from roadsim.base.errors import RoadsimError

MAX_PRIZE: Final = 1_000_000

Meaning = Literal["wall", "floor", "start", "exit"] | int  # a number is a prize that pays so much
Legend = dict[str, Meaning]

STANDARD_LEGEND: Final[Legend] = {
    **dict.fromkeys("#█", "wall"),
    **dict.fromkeys(" .\N{NO-BREAK SPACE}", "floor"),
    **dict.fromkeys("*Ss", "start"),
    **dict.fromkeys("XxEe", "exit"),
    **dict.fromkeys("Cc", 10),
    **dict.fromkeys("Pp", 25),
    "$": 50,
    **dict.fromkeys("Dd", 100),
}


def make_legend(
    wall: str = "", floor: str = "", start: str = "", exit: str = "", prizes: Sequence[str] = ()
) -> Legend:
    """The standard legend, overruled by these characters. A prize reads `o` or `o=40`."""
    claims: list[tuple[str, Meaning]] = [(wall, "wall"), (floor, "floor")]
    claims += [(start, "start"), (exit, "exit"), *map(_parse_prize, prizes)]
    custom: Legend = {}
    for characters, meaning in claims:
        for character in characters:
            if custom.setdefault(character, meaning) != meaning:
                raise RoadsimError(f"the flags give {character!r} two meanings. Choose one.")
    return STANDARD_LEGEND | custom


def _parse_prize(flag: str) -> tuple[str, int]:
    match = re.fullmatch(r"(.)(?:=([0-9]{1,7}))?", flag)
    if not match or not 1 <= (points := int(match[2] or 25)) <= MAX_PRIZE:
        raise RoadsimError(
            f"--prize takes one character and what it pays, from 1 to {MAX_PRIZE:,}, "
            f"as in --prize o=40, not {flag!r}."
        )
    return match[1], points
