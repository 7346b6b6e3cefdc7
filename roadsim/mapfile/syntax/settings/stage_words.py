"""What follows "lights" on a junction's line: its stages, their seconds and its offset.

Each reader raises ValueError with a whole message.
"""

from __future__ import annotations

import re

from roadsim.base.text import quoted, suggestion
from roadsim.city.grid import LEFT_TO_RIGHT, Tile
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.city.stages import (
    GREENS_S,
    HEADINGS,
    MOST_STAGES,
    USUAL_STAGES,
    WALK,
    Group,
    StageSetting,
)
from roadsim.mapfile.syntax.settings.setting_values import SECONDS_IN, Duration, read_part
from roadsim.mapfile.syntax.settings.words import words_of

_GREEN, _OFFSET = Duration(*GREENS_S), Duration(0, 3600)
_HEADINGS = {name: name for name in HEADINGS} | {
    "west-east": "east-west",
    "south-north": "north-south",
}
_TURNS = {turn.name.lower(): turn for turn in LEFT_TO_RIGHT}
_NUMBER = re.compile(r"-?\.?\d")
_DASH = re.compile("(?<=[a-z]) ?[-\u2010-\u2014] ?(?=[a-z])")  # as a word processor leaves it
_EXAMPLE = '"lights east-west left 10, east-west 25, north-south 20"'


def read_lights(tile: Tile, text: str) -> JunctionSetting:
    plan, has_offset, offset = text.partition("offset")
    stages, greens = _stages_in(plan) if re.match(r"[ ,]*[a-z]", plan) else _two_greens_in(plan)
    if not any(greens):
        if has_offset:
            raise ValueError(
                "an offset needs fixed times. Give each stage its seconds, or delete the offset."
            )
        return JunctionSetting(tile, JunctionControl.LIGHTS, stages=stages)
    if not all(greens):
        raise ValueError(
            f'the stage "{stages[greens.index("")].name}" has no seconds. Give them to every'
            " stage, or to none for lights that respond to queues."
        )
    greens_s = tuple(read_part(_GREEN, "a green", green) for green in greens)
    offset_s = read_part(_OFFSET, "an offset", offset.strip(" ,") if has_offset else "0")
    return JunctionSetting(tile, JunctionControl.LIGHTS, greens_s, offset_s, stages)


def write_lights(setting: JunctionSetting) -> str:
    greens = [_GREEN.write(green_s) for green_s in setting.greens_s or ()]
    if setting.stages == USUAL_STAGES:
        words = greens
    else:
        timed = zip(setting.stages, greens or [""] * len(setting.stages), strict=True)
        words = [", ".join(f"{stage.name} {green}".rstrip() for stage, green in timed)]
    if greens and setting.offset_s:
        words += ["offset", _OFFSET.write(setting.offset_s)]
    return " ".join(["lights", *words])


def read_stage(text: str) -> StageSetting:
    """Without its seconds."""
    text = _DASH.sub("-", " ".join(text.lower().split()))
    return WALK if text == "walk" else StageSetting.of(*map(_group_in, text.split("+")))


def _two_greens_in(plan: str) -> tuple[tuple[StageSetting, ...], list[str]]:
    if len(greens := words_of(plan, SECONDS_IN)) != len(USUAL_STAGES):
        raise ValueError(
            'fixed lights take two greens and perhaps an offset, as in "lights 27 27 offset 10",'
            f" or stages, as in {_EXAMPLE}, not {quoted(plan.strip())}."
        )
    return USUAL_STAGES, greens


def _stages_in(plan: str) -> tuple[tuple[StageSetting, ...], list[str]]:
    """With the words for each one's seconds, which may be none."""
    parts = [part.strip() for part in plan.split(",") if part.strip()]
    if len(parts) > MOST_STAGES:
        raise ValueError(
            f"lights take up to {MOST_STAGES} stages, not {len(parts):,}. Join some with +."
        )
    stages, greens = [], []
    for part in parts:
        end = number.start() if (number := _NUMBER.search(part)) else len(part)
        if not end or len(words_of(part[end:], SECONDS_IN)) > 1:
            raise ValueError(
                f"a stage is its headings and then its seconds, not {quoted(part)}. Put a comma"
                f" between stages and a point in decimals, as in {_EXAMPLE}."
            )
        stages.append(read_stage(part[:end]))
        greens.append(part[end:])
    return tuple(stages), greens


def _group_in(text: str) -> Group:
    match text.split():
        case [headings] if headings in _HEADINGS:
            return Group(_HEADINGS[headings])
        case [headings, turn] if headings in _HEADINGS and turn in _TURNS:
            return Group(_HEADINGS[headings], _TURNS[turn])
        case ["walk"]:
            raise ValueError('in "walk" all cars wait, so it is a stage by itself. Use a comma.')
    known = [*_HEADINGS, *_TURNS, "walk"]
    if odd := next((word for word in text.split() if word not in known), ""):
        raise ValueError(
            "a stage takes north, east, south, west, east-west or north-south, each perhaps with"
            f" left, straight or right, not {quoted(odd)}.{suggestion(odd, known)}"
        )
    raise ValueError(
        f"a stage's group is a heading and perhaps one turn, not {quoted(text.strip())}. Put +"
        ' between groups and a comma between stages, as in "east left + east straight, west".'
    )
