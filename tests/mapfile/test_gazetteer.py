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
        ((13, 1), "High Street"),  # on the far side of the ring
        ((12, 1), "High Street"),
        ((8, 3), ""),
        ((8, 4), ""),
        ((-1, 40), ""),
    ],
)
def test_a_place_is_called_after_its_streets(tile, name):
    assert TOWN.name_at(tile) == name


def test_names_are_written_clear_of_junctions_bends_and_flyovers():
    city = parse_city("street A: Mill Lane\n......|..\n..../-x-A-+\n...//.|\n..//\n--/")
    _, starts, ends = city.gazetteer.stretches
    assert set(zip(starts, ends, strict=True)) == {
        (2.25 + 4.25j, 4.75 + 1.75j),
        (1 + 4.5j, 2 + 4.5j),
        (5 + 1.5j, 6 + 1.5j),
        (7 + 1.5j, 10 + 1.5j),
    }
