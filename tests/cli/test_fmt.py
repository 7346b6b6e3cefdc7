"""What fmt does beyond redrawing roads: old encodings, and a town that has moved."""

from dataclasses import replace

import pytest

from roadsim.city.grid import SOUTH
from roadsim.mapfile.reader import load_city
from roadsim.mapfile.writer import city_text
from tests.cli.runner import roadsim

ASCII, BOXES = "\n+--A--+\n|11222|\n+-----+\n", "\n╔══A══╗\n║11222║\n╚═════╝\n"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "town.map"


@pytest.mark.parametrize(
    ("name", "grid", "encoding", "assumed"),
    [
        ("Töölönkatu", ASCII, "cp1252", "Windows-1252"),
        ("Äußere Straße", ASCII, "cp1252", "Windows-1252"),
        ("Hauptstraße", BOXES, "cp437", "CP437"),
        ("Hauptstraße", ASCII, "cp437", "Windows-1252"),
    ],
)
def test_it_says_what_it_assumed_and_keeps_the_original(file, name, grid, encoding, assumed):
    file.write_bytes(content := f"street A: {name}{grid}".encode(encoding))
    (earlier := file.with_name("town-old.map")).write_text("--")
    done = roadsim("fmt", file)
    assert done.code == 0 and f"read as {assumed}" in done.err and "UTF-8" in done.err
    assert file.read_text("utf-8") == content.decode(assumed).replace(ASCII, BOXES)
    assert "town-old-2.map" in done.err and file.with_name("town-old-2.map").read_bytes() == content
    assert earlier.read_text() == "--"


@pytest.mark.parametrize(("name", "encoding"), [("Töölö", "utf-16"), ("Mill Lane", "cp437")])
def test_letters_that_are_certain_need_no_copy(file, name, encoding):
    file.write_bytes(f"street A: {name}{BOXES}".encode(encoding))
    assert roadsim("fmt", file).err == "" and list(file.parent.iterdir()) == [file]
    assert file.read_text("utf-8") == f"street A: {name}{BOXES}"


def test_accented_markers_go_to_cp437_and_back(file):
    assert roadsim("fmt", "wrenmouth", "--to", "cp437", "-o", file).code == 0
    assert load_city(file).settings == load_city("wrenmouth").settings
    assert roadsim("fmt", file).err == ""
    assert file.read_text("utf-8") == roadsim("fmt", "wrenmouth", "-o", "-").out


@pytest.fixture(scope="module")
def town():
    """Its `city_text` has X,Y for every place, as an imported town has."""
    return load_city("wrenmouth")


def moved(town, dx, dy):
    settings, _, grid = city_text(town).partition("\n\n")
    rows = ["t" * town.width] * dy + grid.split()[max(-dy, 0) :]
    return "\n".join([settings, "", *("t" * dx + row[max(-dx, 0) :] for row in rows)])


@pytest.mark.parametrize(
    ("dx", "dy", "words"),
    [
        (0, 1, "1 row down"),
        (1, 0, "1 column to the right"),
        (30, 12, "12 rows down and 30 columns to the right"),
    ],
)
def test_the_lines_of_a_town_that_has_moved_follow_it_there_and_back(file, town, dx, dy, words):
    file.write_text(moved(town, dx, dy), "utf-8")
    done = roadsim("check", file)
    errors = [
        line for line in done.err.splitlines() if "town.map" in line and "warning" not in line
    ]
    assert done.code == 2 and len(errors) == 1 and words in errors[0] and "fmt" in errors[0]

    assert words in roadsim("fmt", file).out
    city = load_city(file)
    back = [replace(s, tile=(s.tile[0] - dx, s.tile[1] - dy)) for s in city.settings.streets]
    assert tuple(back) == town.settings.streets

    file.write_text(moved(city, -dx, -dy), "utf-8")
    assert roadsim("fmt", file).code == 0 and load_city(file).settings == town.settings


def test_a_row_typed_through_a_town_moves_only_the_lines_below_it(file, town):
    lines, y = city_text(town).splitlines(), 20
    bridging = "".join("|" if arms >> SOUTH & 1 else "g" for arms in town.arms[y - 1])
    lines.insert(y - town.height, bridging)
    file.write_text("\n".join(lines), "utf-8")
    assert "1 row down from Y =" in roadsim("fmt", file).out
    city = load_city(file)
    for (x, was), name in ((street.tile, street.name) for street in town.settings.streets):
        assert city.name_at((x, was + (was >= y))) == name


def test_a_few_wrong_places_are_not_taken_for_a_move(file):
    file.write_text(text := "street 3,1: Mill Lane\njunction 4,1: stop\n----+--\n....|..\n")
    done = roadsim("fmt", file)
    assert done.code == 2 and "moved" not in done.err and file.read_text() == text
