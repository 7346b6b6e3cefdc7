"""Water stays where it is, however its shores are cut or broken, and the town stays dry."""

import xml.etree.ElementTree as xml

import pytest

from roadsim.mapfile.osm.data.extract import read_extract
from roadsim.mapfile.osm.ground.outlines import outlines_of
from roadsim.mapfile.osm.ground.water import water_of
from roadsim.mapfile.osm.projection import projection_for
from tests.mapfile.osm.sketch import Sketch, box, degrees, rectangle

MIDDLE = 240 + 240j
BLOCKS = [complex(x, y) for x in (120, 360) for y in (120, 360)]


@pytest.fixture
def sketch():
    return Sketch().grid(block_m=240)


@pytest.fixture
def wet(sketch, tmp_path):
    def wet(*points, inner=()):
        """Those of the points that are under water."""
        osm = xml.fromstring(sketch.xml())
        for member in osm.iter("member"):
            member.set("role", "inner" if int(member.get("ref")) in inner else "outer")
        xml.ElementTree(osm).write(path := tmp_path / "town.osm")
        extract = read_extract(path, box(-300 - 300j, 780 + 780j), lambda doing: None)
        project = projection_for(extract)
        is_wet = water_of(extract, list(outlines_of(extract, project)), project)
        return [point for point in points if is_wet[project.tile_of(degrees(point))[::-1]]]

    return wet


@pytest.mark.parametrize("far_shore", ["whole", "clipped", "missing"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_town_on_an_island_has_the_lake_round_it_and_keeps_its_pond(
    sketch, wet, far_shore, order
):
    island = sketch.way(*rectangle(MIDDLE, 600)[::order])
    outer = sketch.way(*rectangle(MIDDLE, 4000)) if far_shore != "missing" else 999
    if far_shore == "clipped":
        sketch.clip(*rectangle(MIDDLE, 4000)[1:3])
    pond = sketch.way(*rectangle(BLOCKS[0], 60)[::order])
    sketch.multipolygon([outer, island, pond], natural="water")
    lake = [-150 + 240j, 700 + 700j]
    assert wet(*BLOCKS, -30 + 100j, *lake, inner=[island]) == [BLOCKS[0], *lake]


def test_rings_that_repeat_the_tags_of_their_lake_do_not_fill_its_island(sketch, wet):
    rings = [sketch.way(*rectangle(BLOCKS[0], size), natural="water") for size in (200, 60)]
    sketch.multipolygon(rings, natural="water")
    assert wet(BLOCKS[0], BLOCKS[0] + 60, inner=rings[1:]) == [BLOCKS[0] + 60]


def test_a_lake_whose_island_is_missing_does_not_flood_the_town_on_it(sketch, wet):
    sketch.multipolygon([sketch.way(*rectangle(MIDDLE, 900)), 999], natural="water")
    assert wet(*BLOCKS, -180 + 240j, inner=[999]) == [-180 + 240j]


@pytest.mark.parametrize("fault", ["gap", "reversed", "missing node"])
def test_a_broken_coast_keeps_its_sea_and_floods_nothing(sketch, wet, fault):
    points = [complex(x, -60) for x in (-900, 100, 240, 380, 1400)]
    sketch.way(*points[:2], natural="coastline")
    sketch.way(*points[3:], natural="coastline")
    if fault != "gap":
        sketch.way(*points[1:4][:: -1 if fault == "reversed" else 1], natural="coastline")
    if fault == "missing node":
        sketch.clip(points[2])
    sea = [complex(x, y) for x in (-200, 240, 700) for y in (-90, -220)]
    assert wet(*BLOCKS, 240 - 30j, -200 + 700j, *sea) == sea


@pytest.mark.parametrize("ends", [(100, 380), (-900, 1400), (-900, 240)])
def test_a_bank_that_has_the_town_on_its_wet_side_floods_no_block(sketch, wet, ends):
    sketch.way(*(complex(-90, y) for y in ends), natural="coastline")
    assert wet(*BLOCKS, 600 + 240j, -70 + 200j) == [-70 + 200j]


def test_a_river_stays_under_streets_that_lack_their_bridge_tags(sketch, wet):
    sketch.way(-900 + 40j, 1400 + 40j, 1400 + 200j, -900 + 200j, -900 + 40j, natural="water")
    river = [complex(x, 120) for x in (-100, 20, 120, 220)]
    assert wet(*river, 120 + 360j) == river


def test_bridges_piers_and_houseboats_leave_the_sea_as_it_is(sketch, wet):
    sketch.way(-900 - 30j, 1400 - 30j, natural="coastline")
    sketch.way(*rectangle(480 - 130j, 40, 200), man_made="pier")
    for step in range(4):
        y = -60j - 40j * step
        sketch.street(y + 40j, y, y - 60, bridge="yes")
        sketch.way(*rectangle(240 + y, 10), building="houseboat")
        sketch.way(*rectangle(480 + y, 10), building="warehouse")
    sea = [complex(x, -150) for x in (20, 260, 440)]
    assert wet(*sea, 480 - 150j) == sea
