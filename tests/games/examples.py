"""The fenced examples of a docs page."""

import re
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parents[2] / "docs"


class Example(NamedTuple):
    language: str
    title: str  # the file that it is to be saved as, if any
    text: str


def examples(page):
    fence = re.compile(r'^```(\w*)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
    return [Example(*found) for found in fence.findall((DOCS / page).read_text("utf-8"))]


def save_titled(page, folder):
    for example in examples(page):
        if example.title:
            (folder / example.title).write_text(example.text, "utf-8")
