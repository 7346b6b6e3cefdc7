"""Words whose letters depend on an encoding that their file does not state."""

from __future__ import annotations

from typing import Final

from roadsim.base.text import WINDOWS_1252, quoted
from roadsim.mapfile.syntax.encodings import CP437, grid_encoding
from roadsim.mapfile.syntax.layout import SETTING, Layout
from roadsim.mapfile.syntax.problems import Problem

_CODE_PAGES: Final = {WINDOWS_1252: "Windows-1252", CP437: "CP437"}


def doubtful_letters(content: bytes, layout: Layout) -> Problem | None:
    """A warning at the first of them. `layout` is that of the content."""
    encoding, rows = grid_encoding(content), set(layout.row_lines)
    if (
        encoding not in _CODE_PAGES
        and content.decode(encoding, "ignore").encode(encoding) == content
    ):
        return None
    # A name matters more than a comment. Which letter a marker is does not matter.
    for number in dict.fromkeys([*layout.setting_lines, *range(1, len(layout.lines) + 1)]):
        line = layout.lines[number - 1]
        start = found.start("value") if (found := SETTING.match(line)) else 0
        if number not in rows and not (words := line[start:].strip()).isascii():
            message = (
                f"{quoted(words)} was read as {_CODE_PAGES.get(encoding, encoding.upper())}, which"
                " may be wrong. Check the accented letters of this map's names and comments, and"
                " save maps as UTF-8."
            )
            return layout.warning(message, number, start + 1)
    return None
