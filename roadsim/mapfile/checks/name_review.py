"""Warnings about a street's name that reads like a rule."""

from __future__ import annotations

from collections.abc import Iterator

from roadsim.base.text import printable, quoted
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.placed_values import street_field
from roadsim.mapfile.syntax.settings.rule_words import rule_in
from roadsim.mapfile.syntax.settings.setting_lines import key_of
from roadsim.mapfile.syntax.settings.words import Clause, parts_of


def name_warnings(layout: Layout) -> Iterator[Problem]:
    """For a map without errors."""
    for line, found in layout.settings:
        if key_of(found["head"]) == "street" and (message := _about(found["head"], found["value"])):
            yield layout.warning(message, line, found.start("value") + 1)


def _about(head: str, value: str) -> str:
    parts = {street_field(part): part for part in parts_of(value)}
    name = parts.get("name")
    if not name or name.is_quoted or not (rule := rule_in(name.text)):
        return ""
    replaced = {"name", *(street_field(Clause(text, False)) for text in rule.parts)}
    others = (part.text for field, part in parts.items() if field not in replaced)
    advice = printable(rule.told(f"{head.strip()}: ", others))
    return (
        f"{quoted(name.text)} is taken as the street's name, and changes no traffic. {advice}"
        " If it is the name, put it in double quotes."
    )
