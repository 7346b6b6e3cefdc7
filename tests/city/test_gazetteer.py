import pytest

from roadsim.mapfile.reader import parse_city

TOWN = parse_city("""
street A: Mill Lane
street B: High Street

................
+-A--+---B--o---
|11..|......|...
|....+------x---
|....|......|...
+----+------+...
""")


@pytest.mark.parametrize(
    ("tile", "name"),
    [
        ((0, 3), "Mill Lane"),  # round the bend
        ((1, 2), "Mill Lane"),  # a house
        ((5, 1), "High Street & Mill Lane"),
        ((13, 1), "Mill Lane & High Street"),  # on the far side of the ring
        ((12, 1), "Mill Lane & High Street"),
        ((8, 3), ""),
        ((8, 2), "High Street"),
        ((-1, 40), ""),
    ],
)
def test_a_place_is_called_after_its_streets(tile, name):
    assert TOWN.name_at(tile) == name


def test_a_name_carries_on_straight_through_junctions_as_far_as_another():
    city = parse_city("street A: Mill Lane\nstreet B: Quay\n-+--+-A-+--+-B-+--\n.|..|...|..|...|")
    assert [city.name_at((x, 0)) for x in (0, 2, 9, 13, 17)] == 3 * ["Mill Lane"] + 2 * ["Quay"]
    assert city.name_at((4, 1)) == ""


def test_names_are_written_clear_of_junctions_bends_and_flyovers():
    city = parse_city("street A: Mill Lane\n......|..\n..../-x-A-+\n...//.|\n..//\n--/")
    _, starts, ends = city.gazetteer.stretches
    assert set(zip(starts, ends, strict=True)) == {
        (1 + 4.5j, 2 + 4.5j),
        (5 + 1.5j, 6 + 1.5j),
        (7 + 1.5j, 10 + 1.5j),
    }
