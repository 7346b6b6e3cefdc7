"""Each lesson's result comes out, in shorter runs than its page gives."""

import re

import numpy as np
import pytest

import roadsim
from roadsim.mapfile.bundled import lessons
from roadsim.mapfile.reader import read_map
from tests.games.examples import DOCS


def test_the_lessons_are_sound_and_each_has_its_command_on_the_page():
    commands = re.findall(r"roadsim compare (\S+) (\S+)", (DOCS / "lessons.md").read_text("utf-8"))
    assert {name for pair in commands for name in pair} == {lesson.name for lesson in lessons()}
    assert not [lesson.name for lesson in lessons() if read_map(lesson.name).warnings]


@pytest.mark.parametrize(
    ("before", "after", "demand", "seconds", "least_gain_s"),
    [
        ("cross-stop", "cross-lights", 50, 120, 3),
        ("cross-lights", "cross-roundabout", 250, 240, 15),
        ("turn-lane-before", "turn-lane-after", 140, 300, 10),
        ("wave-before", "wave-after", 100, 120, 15),
        ("bypass-before", "bypass-after", 100, 300, 5),
        ("braess-after", "braess-before", 100, 600, 3),
    ],
)
def test_a_lesson_comes_out_of_the_ordinary_rules(before, after, demand, seconds, least_gain_s):
    result = roadsim.compare(before, after, seeds=2, seconds=seconds, demand=demand, processes=1)
    assert result.change_s < -least_gain_s and result.after_outcomes["arrived"] == result.trips


def test_bollards_take_the_through_traffic_from_the_school_to_the_main_road():
    def flows(name):
        world = roadsim.World(roadsim.load_map(name), seed=1)
        world.run(120)
        streets = world.measure(300)
        assert "no_route" not in world.trips["outcome"]
        westward = streets[(streets["x"] == 32) & (streets["heading"] == "west")]
        return dict(westward[["name", "flow"]].tolist())

    before, after = flows("filter-before"), flows("filter-after")
    assert before["School Lane"] > 150 and after["School Lane"] < 50
    assert after["Main Road"] > before["Main Road"] + 100


def test_buses_that_set_off_evenly_bunch_because_of_their_riders(tmp_path):
    def closest_m(text):
        (path := tmp_path / "line.map").write_text(text, encoding="utf-8")
        world, gaps_m = roadsim.World(roadsim.load_map(path), seed=1), []
        for _ in range(40):
            world.run(45)
            gaps_m += list(np.diff(np.sort(world.cars["x"])))
        return min(gaps_m)

    text = read_map("bunching-before").city.text
    assert closest_m(text) < 50 and closest_m(re.sub("walks .*", "", text)) > 400
