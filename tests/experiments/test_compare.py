import json
import re
import subprocess
import sys
from dataclasses import asdict
from html.parser import HTMLParser

import pytest

import roadsim
from roadsim.experiments.experiment import Experiment, stated_reckless
from roadsim.experiments.trial import Trials
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Role
from tests.cli.runner import roadsim as command

SETTINGS = "trips: 900 an hour\nreckless: 0%\nslow: 0%\n"
BEFORE = """\
+--+~~+--+
|11|~~|22|
|11|~~|22|
+--+~~+--+
|tttt~ttt|
|ttt~~ttt|
|ttt~~ttt|
+--------+
"""
BRIDGE = BEFORE.replace("+--+~~+--+", "+--+--+--+", 1)
CUT = BEFORE.replace("+--------+", "+---~~---+")


def compare(before, after, settings=SETTINGS, **options):
    cities = (roadsim.parse_map(settings + grid) for grid in (before, after))
    return roadsim.compare(*cities, **{"seeds": 3, "seconds": 60, "processes": 1} | options)


def test_a_bridge_is_faster_and_losing_it_is_slower_by_as_much():
    gain, loss = compare(BEFORE, BRIDGE), compare(BRIDGE, BEFORE)
    assert (gain.verdict, loss.verdict) == ("faster", "slower")
    assert gain.ci95_s[0] < gain.change_s == -loss.change_s < gain.ci95_s[1] < 0
    assert gain.after_outcomes["arrived"] == gain.trips > 30


def test_a_map_against_itself_shows_no_change_even_if_it_has_new_rows():
    same, moved = compare(BEFORE, BEFORE), compare(BEFORE, "ttt\ntt\n" + BEFORE)
    assert (same.verdict, same.change_s, same.ci95_s) == ("no clear difference", 0, (0, 0))
    assert moved.verdict == "no clear difference" and abs(moved.change_s) < 2


def test_trips_with_no_route_are_counted_and_never_make_a_map_look_faster():
    result = compare(BEFORE, CUT)
    assert result.verdict == "slower" and result.after_outcomes["no_route"] > result.trips / 2
    assert sum(result.after_outcomes.values()) == result.trips


CLOSE = "22222222\n+------+\n|......|\n+------+" + "-" * 27 + "\n" + "." * 29 + "111111"
HAIRPIN = "2222\n" + "-" * 30 + "+\n" + "t" * 30 + "|\n" + "-" * 30 + "+\n1111"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (CLOSE, "street 20,3: closed\n" + CLOSE),
        (CLOSE, CLOSE.replace("-" * 27, "." * 27)),
        (CLOSE, CLOSE.replace("-" * 27, "-" * 18 + "." * 9)),
        (HAIRPIN, HAIRPIN.replace("-" * 30 + "+\n1111", "\n1111").replace("\n\n", "\n.\n")),
    ],
    ids=["closed", "removed", "shortened", "the walk is a short cut"],
)
def test_no_building_gains_by_losing_its_street(before, after):
    result = compare(before, after, SETTINGS.replace("900", "300"))
    assert result.verdict == "slower" or (before is HAIRPIN and result.change_s >= 0)


def test_a_road_to_houses_that_had_none_saves_their_walk():
    assert compare(CLOSE.replace("-" * 27, "." * 27), CLOSE).verdict == "faster"


def test_both_maps_get_the_same_trips_although_buildings_made_way_for_the_road():
    after = BEFORE.replace("|11|~~|22|", "+--+--+--+", 1)
    experiment = Experiment(*(roadsim.parse_map(SETTINGS + g) for g in (BEFORE, after)), seconds=60)
    one, other = (Trials(experiment).run(1, is_after).trips for is_after in (False, True))
    wish = ["due_s", "from_x", "from_y", "to_x", "to_y"]
    assert one[wish].tolist() == other[wish].tolist() != []
    assert (other["outcome"] == Outcome.ARRIVED).all() and one["due_s"].max() < 60


def test_the_wait_to_set_off_counts():
    flow = "trips 0,0 to 19,0: 1000 an hour\n"
    light, heavy = (compare("-" * 20, "-" * 20, flow, demand=d, seconds=30) for d in (50, 600))
    assert heavy.before_wait_s > light.before_wait_s + 15 and heavy.before_s > light.before_s + 15


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("a", SETTINGS + BEFORE), ("b", SETTINGS + BRIDGE), ("bare", BEFORE)):
        (tmp_path / f"{name}.map").write_text(text)
    return tmp_path


def test_the_command_gives_the_same_figures_on_a_pool_of_processes(files):
    flags = "compare a.map b.map --seeds 3 --seconds 60 --processes 2 --json"
    printed = json.loads(subprocess.check_output([sys.executable, "-m", "roadsim", *flags.split()]))
    here = compare(BEFORE, BRIDGE)
    assert (printed["change_s"], printed["ci95_s"]) == (here.change_s, list(here.ci95_s))
    assert printed["streets"] == json.loads(json.dumps(asdict(here)["streets"])) != []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bare.map b.map", 'bare.map: this map has no trips to compare. Add a line such as "trips'),
        ("a.map b.map --seeds 1", "seeds must be a whole number from 2"),
        ("a.map b.map --seeds 1000 --seconds 80000", "the limit is 5,000,000"),
        ("a.map b.map -o b.map", "ends in .html"),
        ("a.map b.map -o nowhere/r.html", "nowhere"),
        ("a.map c.map", "c.map"),
        ("a.map b.map --area 1,2,3x4", "two opposite corners as X,Y,X,Y"),
        ("a.map b.map --area 1,2,10,4", "b.map: the area 1,2,10,4 is not on this map"),
    ],
)
def test_the_command_refuses_before_it_runs(files, arguments, words):
    done = command("compare", *arguments.split())
    assert done.code == 2 and words in done.err


def test_the_command_says_which_maps_it_needs():
    assert "Missing argument 'BEFORE'" in command("compare").err
    assert re.search(r"The map with your change. +\[required]", command("compare", "-h").out)


def test_other_trips_on_the_second_map_are_pointed_out():
    before, after = (roadsim.parse_map(f"trips: {n}\n{BEFORE}") for n in (900, 50))
    with pytest.warns(UserWarning, match="other trips lines"):
        assert roadsim.compare(before, after, seeds=2, seconds=30, processes=1).change_s == 0


def reckless_share(line, is_after=False):
    city = roadsim.parse_map(f"trips: 3000 an hour\n{line}\n{BRIDGE}")
    trips = Trials(Experiment(city, city, seconds=90)).run(1, is_after).trips
    return (trips["role"] == Role.RECKLESS).mean()


def test_drivers_are_careful_unless_the_map_has_a_reckless_line():
    assert reckless_share("") == reckless_share("; reckless: 5%", is_after=True) == 0
    assert 0 < reckless_share("Reckless: 5%") < 0.2 < reckless_share("reckless: 50%", is_after=True)


def test_wandering_cars_are_careful_too():
    plain, careful = (f"trips: 900\ncars: 20\n{line}" for line in ("", "reckless: 0\n"))
    assert compare(BEFORE, BRIDGE, plain, seeds=2) == compare(BEFORE, BRIDGE, careful, seeds=2)


@pytest.mark.parametrize(
    ("lines", "which"),
    [
        (("reckless: 5%", ""), ["first"]),
        (("", "reckless: 30%"), ["second"]),
        (("", "reckless: 0"), []),
        (("reckless: 0", "reckless: 30%"), []),
    ],
)
def test_drivers_that_differ_for_want_of_a_line_are_pointed_out(lines, which):
    experiment = Experiment(*(roadsim.parse_map(f"trips: 900\n{each}\n{BEFORE}") for each in lines))
    assert re.findall(r"Only the (\w+) map has a reckless", str(experiment.caveats)) == which


def test_fmt_keeps_a_reckless_line_that_gives_the_usual_share(files):
    (files / "a.map").write_text(f"trips: 900\nreckless: 5%\n{BEFORE}")
    assert command("fmt", "a.map").code == 0
    assert stated_reckless(roadsim.load_map("a.map")) == 0.05


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def test_the_report_names_the_street_that_got_better_keeps_names_as_text_and_fetches_nothing(files):
    name = "<script>alert(1)</script>"
    head = f"name: {name}\nstreet 2,1: <b x='{{{{7*7}}}}'>\ntrips 0,1 to 16,1: 700 an hour\n"
    for file, greens in (("a.map", "8 30"), ("b.map", "40 4")):
        (files / file).write_text(f"{head}junction 8,1: lights {greens}\n\n{CROSSING}")
    flags = "--seeds 6 --seconds 120 --processes 1 -o r.html"
    assert command("compare", "a.map", "b.map", *flags.split()).out.startswith("Faster")
    page = Page(files / "r.html")
    assert name in page.text and "Faster" in page.text
    assert re.search(
        r"was changed.*Junction 8,1\s*lights 8 s 30 s\s*lights 40 s 4 s", page.text, re.S
    )
    assert re.search(r"got better.*<b x='{{7\*7}}'> at 4,1.*got worse", page.text, re.DOTALL)
    assert ("script", {}) not in page.tags and ("b", {"x": "{{7*7}}"}) not in page.tags
    links = [
        attributes[k] for _, attributes in page.tags for k in ("href", "src") if k in attributes
    ]
    assert links and all(link.startswith(("data:image/", "#")) for link in links)


CROSSING = "gggggggg|\n--------+--------\ngggggggg|"


def test_a_rule_that_was_taken_for_a_name_is_pointed_out_by_compare_and_by_set():
    before = roadsim.parse_map(SETTINGS + BEFORE)
    world = roadsim.World(before)
    with pytest.warns(UserWarning, match="closed"):
        world.set("street 4,7: close")
    (caveat,) = Experiment(before, world.city).caveats
    assert "closed" in caveat
