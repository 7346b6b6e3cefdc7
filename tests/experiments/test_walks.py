"""Comparing two maps for people as well as for drivers."""

import re

import numpy as np
import pytest

import roadsim
from roadsim.compiled.records import new_rows
from roadsim.experiments import trial
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.edits import edited_tiles
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.trial import Trial, Trials
from roadsim.sim.trips import Outcome, Trip
from roadsim.sim.walks import Walk
from tests.cli.runner import roadsim as command
from tests.experiments.test_compare import BEFORE, BRIDGE, CLOSE, CUT, HAIRPIN, Page, compare

WALKS = "walks: 600 an hour\ncars: 0\n"
BUSY_STREET = """\
trips 0,1 to 20,1: 600 an hour
trips 20,1 to 0,1: 600 an hour
walks 10,0 to 10,2: 400 an hour
slow: 0

gggggggggg1gggggggggg
---------------------
gggggggggg4gggggggggg
"""
LONG_STREET = "\n".join(["g" * 70, "-" * 70, "ggggg3" + "g" * 58 + "4ggggg"])


def test_a_zebra_is_said_to_be_people_s_gain_and_drivers_loss(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.map").write_text(BUSY_STREET)
    (tmp_path / "b.map").write_text("crossing 10,1: zebra\n" + BUSY_STREET)
    line = "compare a.map b.map --seeds 5 --seconds 300 --processes 1"
    said = command(*line.split(), "-o", "r.html").out
    assert re.match(
        r"People gain, drivers lose\.\nSlower for drivers: the mean trip .*interval \+.*\n"
        r"Faster for people: the mean walk .*interval -.* to -",
        said,
    )
    figures = command(*line.split(), "--json").json
    assert (figures["verdict"], figures["walk_verdict"]) == ("slower", "faster")
    assert figures["after_walk_wait_s"] < figures["before_walk_wait_s"]
    page = Page(tmp_path / "r.html").text.replace("\N{NBSP}", " ")
    means = "mean walk goes from {before_walk_s:.1f} s to {after_walk_s:.1f} s".format(**figures)
    assert means in said and means in page and "People gain, drivers lose" in page


def test_a_map_with_walks_alone_is_judged_by_them(tmp_path):
    gain = compare(BEFORE, BRIDGE, WALKS, report=tmp_path / "r.html")
    assert gain.verdict == gain.walk_verdict == "faster" and (gain.trips, gain.before_s) == (
        0,
        None,
    )
    assert gain.after_walk_outcomes["arrived"] == gain.walks > 15
    assert str(gain).startswith("Faster for people: the mean walk") and "trip" not in str(gain)
    assert "trip" not in Page(tmp_path / "r.html").text


def test_the_same_walks_are_made_on_a_map_that_has_grown_and_has_walks_of_its_own():
    before = roadsim.parse_map(WALKS + BEFORE)
    after = roadsim.parse_map("walks: 50\nttt\ntt\n" + BEFORE)
    experiment = Experiment(before, after, seconds=60)
    one, other = (Trials(experiment).run(1, is_after).walks for is_after in (False, True))
    assert one[["due_s", "to_x"]].tolist() == other[["due_s", "to_x"]].tolist() != []
    assert (other["to_y"] == one["to_y"] + 2).all()
    assert "other walks lines" in experiment.caveats[0]


def test_walks_with_no_route_never_make_a_map_look_faster():
    result = compare(BEFORE, CUT, WALKS)
    assert result.verdict == "slower" and result.after_walk_outcomes["no_route"] > 5
    assert sum(result.after_walk_outcomes.values()) == result.walks


def test_no_walk_gains_by_losing_its_street():
    assert compare(CLOSE, CLOSE.replace("-" * 27, "." * 27), WALKS).walk_change_s >= 0
    cut = HAIRPIN.replace("-" * 30 + "+\n1111", "\n1111").replace("\n\n", "\n.\n")
    assert compare(HAIRPIN, cut, WALKS).walk_change_s >= 0


def test_a_bus_line_that_never_stops_running_is_faster_for_those_who_ride():
    line = "bus 7: 2,1 6,1 63,1 67,1 every 1 min\n"
    result = compare(LONG_STREET, line + LONG_STREET, "walks 5,2 to 64,2: 300 an hour\ncars: 0\n")
    assert result.verdict == "faster" and result.after_walk_outcomes["arrived"] == result.walks
    assert result.before_bus_share == 0 and result.after_bus_share > 0.9


def test_a_long_walk_is_waited_for_but_one_that_is_given_up_counts_as_unfinished(monkeypatch):
    flow = "walks 5,2 to 64,2: 600 an hour\ncars: 0\n"
    monkeypatch.setattr(trial, "PATIENCE_S", 0)
    whole = compare(LONG_STREET, LONG_STREET, flow, seeds=2, seconds=30)
    monkeypatch.setattr(trial, "WALKING_MPS", 100)
    cut_short = compare(LONG_STREET, LONG_STREET, flow, seeds=2, seconds=30)
    assert whole.after_walk_outcomes["arrived"] == whole.walks
    assert cut_short.after_walk_outcomes["unfinished"] == whole.walks


@pytest.mark.parametrize(
    ("trip_s", "walk_s", "headline"),
    [
        (-5, 5, "Drivers gain, people lose"),
        (5, -5, "People gain, drivers lose"),
        (-5, -5, "Faster for all"),
        (0, 5, "Slower for people"),
        (-5, 0, "Faster for drivers"),
        (0, 0, "No clear difference"),
    ],
)
def test_the_headline_names_who_gains_and_who_loses(trip_s, walk_s, headline):
    def trials(*changes_s):
        logs = [new_rows(row, 3)[:] for row in (Trip, Walk)]
        for log, change_s in zip(logs, changes_s, strict=True):
            log["end_s"], log["outcome"] = np.arange(60, 63) + change_s, Outcome.ARRIVED
        return [Trial(*logs)] * 2

    city = roadsim.parse_map(BUSY_STREET)
    result = Findings(Experiment(city, city), trials(0, 0), trials(trip_s, walk_s)).comparison
    assert (result.headline, result.change_s, result.walk_change_s) == (headline, trip_s, walk_s)


@pytest.mark.parametrize("line", ["crossing 10,1: zebra", "bus 7: 3,1 17,1 every 5 min"])
def test_the_report_marks_new_crossings_and_stops_as_edits(line):
    plain, edited = (roadsim.parse_map(text) for text in (BUSY_STREET, f"{line}\n{BUSY_STREET}"))
    assert edited_tiles(Experiment(plain, edited)).any()
    assert not edited_tiles(Experiment(edited, edited)).any()


def test_an_area_judges_those_who_walk_or_ride_through_it():
    lines = "walks 5,2 to 64,2: 300 an hour\nwalks 8,2 to 12,2: 600 an hour\ncars: 0\n"
    bus = "bus 7: 2,1 6,1 63,1 67,1 every 1 min\n"
    whole = compare(bus + LONG_STREET, bus + LONG_STREET, lines, seeds=2)
    riders = compare(bus + LONG_STREET, bus + LONG_STREET, lines, seeds=2, area=(30, 0, 30, 2))
    all_pass = compare(bus + LONG_STREET, bus + LONG_STREET, lines, seeds=2, area=(10, 0, 10, 2))
    assert riders.after_bus_share == 1 and 0 < riders.walks < all_pass.walks == whole.walks
    assert riders.walks == round(whole.after_bus_share * whole.walks)
