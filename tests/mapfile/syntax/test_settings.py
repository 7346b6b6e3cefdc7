from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.base import assets
from roadsim.base.text import printable
from roadsim.city.settings import Settings
from roadsim.games.scores import clean_name
from roadsim.mapfile.osm.data.roads import plain_name
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.syntax.settings.setting_lines import KEYS, PLACED_FIELDS
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import cities, seeded


def read(lines, source=None):
    return parse_city(f"{lines}\n+-+", source).settings


def test_every_setting_can_be_written_in_a_map():
    written = {field for field, _ in KEYS.values()} | set(PLACED_FIELDS)
    written.add("in_mph")  # as the speed limit's unit
    written.add("overruled")  # as the lines of the others
    assert written == {field.name for field in fields(Settings)}


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("Name = Old  Town ; a draft", "name", "Old Town"),
        ('name: "A ; ""B"""', "name", 'A ; "B"'),
        ("cars:\t1,500", "cars", 1500),
        ("reckless: 20 %", "reckless", 0.2),
        ("reckless: .2", "reckless", 0.2),
        ("speed_limit: 36", "speed_limit_mps", 10),
        ("Speed Limit: 36 KM/H", "speed_limit_mps", 10),
        ("speed-limit: 30mph", "speed_limit_mps", pytest.approx(13.4112)),
        ("lights: No", "lights", False),
        ("flow: counterclockwise", "flow", "anticlockwise"),
        ("braking: 3 m/s²", "braking_mps2", 3),
        ("gap: 2", "gap_m", 2),
    ],
)
def test_settings_read_as_people_write_them(line, field, value):
    assert getattr(read(line), field) == value


@pytest.mark.parametrize(
    ("lines", "place", "cause"),
    [
        ("polise: 3", (1, 1), 'Did you mean "police"?'),
        ("author: me", (1, 1), "The settings are: name, credit"),
        ("cars: -1", (1, 7), "whole number"),
        ("cars: 1.500", (1, 7), "whole number"),
        ("cars: 1000000000", (1, 7), "to 2,000,000"),
        ("reckless: 5", (1, 11), "0% to 100%"),
        ("reckless: nan", (1, 11), "0% to 100%"),
        ("headway: 1,5", (1, 10), "a point for decimals"),
        ("speed limit: 50 knots", (1, 14), "km/h"),
        ("lights: maybe", (1, 9), "on or off"),
        ("name:", (1, 6), "no value"),
        ("name: \x1b[2J", (1, 7), "printable"),
        ("cars: 1\ncars: 2", (2, 1), "already set on line 1"),
        ("+-+\ncars: 2", (2, 1), "above the grid"),
    ],
)
def test_a_bad_setting_is_named_at_its_place(lines, place, cause):
    with pytest.raises(MapError) as raised:
        read(lines)
    assert (raised.value.line, raised.value.column) == place
    assert cause in raised.value.message


def test_paths_start_from_the_map(tmp_path):
    settings = read("palette: ../warm.gpl\ntiles: my art\\tiles", tmp_path / "maps" / "a.map")
    assert settings.palette == tmp_path / "warm.gpl"
    assert settings.tiles == tmp_path / "maps" / "my art" / "tiles"


def test_a_bundled_palette_goes_by_its_name_both_ways():
    name, path = next(iter(assets.bundled_palettes().items()))
    city = parse_city(f"palette: {name}\n+-+")
    assert city.settings.palette == path
    assert city_text(city).startswith(f"palette: {name}\n")


@seeded
@given(
    cities(),
    st.builds(
        Settings,
        name=st.text('aé╬;":= ', max_size=9).map(lambda name: " ".join(name.split())),
        cars=st.none() | st.integers(0, 2_000_000),
        reckless=st.floats(0, 1),
        speed_limit_mps=st.floats(2, 55),
        lights=st.booleans(),
        headway_s=st.floats(0.1, 5),
        tiles=st.sampled_from([None, assets.TILES / "a ; b"]),
    ),
)
def test_a_written_city_reads_back_exactly(city, settings):
    again = parse_city(city_text(replace(city, settings=settings)))
    assert (again.rows, again.settings) == (city.rows, settings)


@pytest.mark.parametrize(
    "name", ["\u0648\u0644\u06cc\u200c\u0639\u0635\u0631", "\U0001f468\u200d\U0001f3a8"]
)
def test_a_name_that_is_spelled_with_a_joiner_is_kept_whole(name):
    city = parse_city(f"name: {name}\ncredit: {name}\nstreet 1,0: {name}\n+-+")
    assert city_text(city).count(name) == 3
    assert printable(name) == plain_name(name, 40) == clean_name(name) == name
