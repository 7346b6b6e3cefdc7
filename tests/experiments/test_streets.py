"""Where the cars go: two maps' streets matched and counted, the area, and the report's map."""

import re
from itertools import combinations

import numpy as np
import pytest
import shapely

import roadsim
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.breakdown import place_of_greatest_change, volume_changes
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.report.page import write_report
from roadsim.experiments.report.street_maps import TEXT_SIZES, StreetMaps
from roadsim.experiments.running import run_experiment
from tests.experiments.test_compare import Page, compare

HEAD = "reckless: 0\nslow: 0\nlights: off\n"
FLOW = "trips 0,1 to 20,1: 900 an hour\n"
LADDER = """\
ggggggggggggggggggggg
----+-----+-----+----
gggg|ggggg|ggggg|gggg
gggg|ggggg|ggggg|gggg
gggg+-----+-----+gggg
"""
NAMES = 'street 7,1: High Street\nstreet 7,4: "</text><b>Back Lane"\n'
NO_MIDDLE = LADDER.replace("+-----+-----+-", "+-----+ggggg+-")


def findings_of(before, after, head=HEAD + FLOW, **options):
    cities = (roadsim.parse_map(head + text) for text in (before, after))
    return run_experiment(Experiment(*cities, **{"seeds": 4, "seconds": 120} | options), 1)


def street(result, xs, y, heading="east"):
    (found,) = (s for s in result.streets if s.x in xs and (s.y, s.heading) == (y, heading))
    return found


@pytest.fixture(scope="module")
def filtered():
    place = "origin: 60,25 at 0,0 turned 30\ncredit: Maps & Co\n"
    return findings_of(LADDER, "barrier 7,1: bollards\n" + LADDER, HEAD + FLOW + NAMES + place)


def test_cars_an_hour_are_the_demand_although_a_short_run_starts_empty_and_drains():
    road = "-" * 150
    result = compare(road, road, HEAD + "trips 0,0 to 149,0: 900 an hour\n", seconds=40)
    east, west = (street(result, range(150), 0, heading) for heading in ("east", "west"))
    assert east.before_per_hour == pytest.approx(result.trips / 3 * 3600 / 40, rel=0.02)
    assert west.after_per_hour < 20 and not east.is_clear and east.ci95_per_hour == (0, 0)


def test_wandering_cars_count_the_same_however_long_the_last_trip_takes():
    grid = "-" * 40 + "\n" + "g" * 40 + "\n+---+\n|ggg|\n+---+"
    head = HEAD + "cars: 3\ntrips 0,0 to 39,0: 600 an hour\n"
    result = compare(grid, "street 5,0: 10 km/h\n" + grid, head)
    before, after = np.sum(
        [(s.before_per_hour, s.after_per_hour) for s in result.streets if s.y], 0
    )
    assert result.change_s > 60 and after == pytest.approx(before, rel=0.2) and before > 0


def test_a_barrier_sends_the_cars_down_the_back_lane(filtered):
    result = filtered.comparison
    barred, back = street(result, [7], 1), street(result, range(5, 10), 4)
    assert barred.is_clear and barred.after_per_hour == 0 and barred.before_per_hour > 600
    assert back.is_clear and back.change_per_hour == pytest.approx(barred.before_per_hour, rel=0.1)
    assert not street(result, range(4), 1).is_clear
    assert {each.status for each in result.streets} == {"kept"}


def test_a_street_that_changed_in_many_places_is_listed_once(filtered):
    changes = volume_changes(filtered)
    assert sum(s.is_clear and s.name == "High Street" for s in filtered.comparison.streets) > 2
    assert [each.name for each in changes].count("High Street") == 1
    assert place_of_greatest_change(filtered) == (changes[0].x, changes[0].y)


@pytest.mark.parametrize("rows", [0, 2])
def test_a_removed_street_has_none_after_and_a_new_one_had_none_before(rows):
    def grown(grid):
        return ("t" * 21 + "\n") * rows + grid

    def flow(y):
        return HEAD + f"trips 0,{y} to 20,{y}: 900 an hour\n"

    cities = (flow(1) + LADDER, flow(1 + rows) + grown(NO_MIDDLE))
    lost, built = (compare(*pair, "", seeds=4, seconds=120) for pair in (cities, cities[::-1]))
    removed, new = street(lost, range(11, 16), 1 + rows), street(built, range(11, 16), 1)
    assert (removed.status, removed.after_per_hour, removed.is_clear) == ("removed", 0, True)
    assert (new.status, new.before_per_hour, new.is_clear) == ("new", 0, True)
    assert removed.before_per_hour == new.after_per_hour > 600
    assert not street(lost, range(4), 1 + rows).is_clear


def test_a_street_is_cut_where_either_map_has_a_junction():
    plain = "\n".join(row[:10] + {"+": "-"}.get(row[10], "g") + row[11:] for row in LADDER.split())
    flow = HEAD + "trips 0,1 to 13,4: 900 an hour\n"
    for pair in ((plain, LADDER), (LADDER, plain)):
        result = compare(*pair, flow, seeds=2)
        parts = [street(result, xs, 1) for xs in (range(5, 10), range(11, 16))]
        assert [part.status for part in parts] == ["kept", "kept"]


def test_a_street_that_is_made_one_way_loses_a_direction():
    result = compare(LADDER, LADDER.replace("+-----+-----+-", "+--<--+-----+-"), HEAD + FLOW)
    east, west = (street(result, range(5, 10), 1, heading) for heading in ("east", "west"))
    assert (east.status, east.after_per_hour, west.status) == ("removed", 0, "kept")


def test_a_roundabout_in_place_of_a_crossroads_moves_no_cars():
    result = roadsim.compare("cross-lights", "cross-roundabout", seeds=4, seconds=120, processes=1)
    assert any(each.status == "new" and each.after_per_hour > 300 for each in result.streets)
    assert not any(each.is_clear for each in result.streets)


def test_an_area_judges_the_trips_that_pass_it_on_either_map_however_fast():
    head = HEAD + "speed limit: 120 km/h\ntrips 0,0 to 59,0: 600 an hour\n"
    roads = "-" * 60 + "\n" + "g" * 60 + "\n" + "-" * 60
    other = "trips 0,2 to 59,2: 600 an hour\n"
    pair = roads, "street 5,2: 30 km/h\n" + roads
    fast, slowed = (compare(*pair, head + other, area=(40, y, 40, y)) for y in (0, 2))
    whole = compare(*pair, head + other)
    assert fast.trips + slowed.trips == whole.trips and fast.streets == whole.streets
    assert abs(fast.change_s) < 1 < whole.change_s < slowed.change_s
    assert str(slowed).startswith("Of the trips that pass 40,2 to 40,2")


def test_an_area_lies_on_the_second_map_and_counts_those_who_no_longer_pass():
    before = HEAD + FLOW + LADDER
    after = HEAD + "barrier 7,3: bollards\n" + ("t" * 21 + "\n") * 2 + LADDER
    area, whole = (compare(before, after, "", area=box) for box in ((8, 3, 7, 2), None))
    assert area.trips == whole.trips and area.area == (7, 2, 8, 3)
    with pytest.raises(roadsim.RoadsimError, match="too few trips or walks passed the area"):
        compare(before, after, "", area=(0, 6, 1, 6))
    with pytest.raises(roadsim.RoadsimError, match="two opposite corners"):
        compare(before, after, "", area="1,2,3,4")


def test_the_report_has_names_as_text_a_scale_north_and_an_interval_for_each_change(
    filtered, tmp_path
):
    write_report(tmp_path / "r.html", filtered)
    page, source = Page(tmp_path / "r.html"), (tmp_path / "r.html").read_text("utf-8")
    assert "</text><b>Back Lane" in page.text and "</text><b>" not in source
    assert "Maps & Co" in page.text and re.search(r'class="north"[^>]*rotate\(30', source)
    length, meters = re.search(
        r'class="scale" d="[^h]*h([\d.]+).*?>(\d+) m<', source, re.S
    ).groups()
    assert float(length) / int(meters) == pytest.approx(1000 / (21 * 12), rel=0.01)
    changes = re.findall(r"<td[^>]*>([+−].*?)</td>", source)
    assert len(changes) > 5 and all("±" in each for each in changes)


def test_a_report_does_not_say_that_nothing_differs_if_the_cars_have_moved(filtered, tmp_path):
    as_quick = Findings(
        filtered.experiment,
        filtered.before,
        [
            old._replace(watched=new.watched)
            for old, new in zip(filtered.before, filtered.after, strict=True)
        ],
    )
    write_report(tmp_path / "r.html", as_quick)
    text = Page(tmp_path / "r.html").text
    assert as_quick.comparison.verdict == "no clear difference" and "take other streets" in text


@pytest.mark.parametrize("layout", TEXT_SIZES)
def test_the_map_draws_each_direction_on_its_side_and_no_words_overlap(filtered, layout):
    maps = StreetMaps(filtered, volume_changes(filtered), [])
    line = next(each.line for each in maps.streets if each.volume.label.endswith("1, eastbound"))
    ys = [float(y) for y in re.findall(r",([\d.]+)", maps.outline(line, 5))]
    assert min(ys) > line.imag.min()
    sheet, boxes = maps.lettering(layout, True), []
    for words, _, middle, degrees in sheet.labels:
        half = np.exp(1j * np.radians(degrees)) * sheet.length_of(words) / 2
        line = shapely.LineString([(end.real, end.imag) for end in (middle - half, middle + half)])
        boxes.append(line.buffer(sheet.size / 2, cap_style="flat"))
    assert {"High Street", "</text><b>Back Lane"} <= {label.words for label in sheet.labels}
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
