import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.encodings import grid_text
from roadsim.mapfile.syntax.legend import ASCII_ROADS
from roadsim.mapfile.syntax.problems import MapError
from tests.mapfile.drawings import cities, seeded


def converted(content, spelling):
    return respelled(parse_map(grid_text(content, None)), spelling)


@seeded
@given(cities(), st.sampled_from(Spelling), st.sampled_from("g ."))
def test_a_conversion_round_trips_and_is_idempotent(city, spelling, grass):
    rows = [f"  1{row.replace('g', grass)}".rstrip() for row in city.rows]
    text = "; Mine\nName = Mine ; really\n\n" + "\n; between\n".join(rows) + "\n"
    in_ascii = parse_city(text.translate(str.maketrans(ASCII_ROADS)))
    if spelling is Spelling.ASCII and in_ascii.rows != parse_city(text).rows:
        with pytest.raises(MapError, match="would join"):
            converted(text.encode(), spelling)
        return
    once = converted(text.encode(), spelling)
    assert converted(once, spelling) == once
    assert converted(once, Spelling.BOX) == text.encode()


def test_roads_that_would_merge_in_ascii_are_pointed_out():
    with pytest.raises(MapError) as raised:
        converted("╔╗╔╗\n╚╝╚╝".encode(), Spelling.ASCII)
    assert [(at.line, at.column) for at in raised.value.problems] == [(1, 2), (2, 2)]


def test_a_comment_that_cp437_cannot_hold_is_not_mangled():
    with pytest.raises(MapError, match='"Ł" would be lost'):
        converted("; Łódź\n+-+".encode(), Spelling.CP437)


def test_a_pasted_map_is_mended():
    pasted = "╔═╦═╗\n╚═╩═╝\n".encode("cp437").decode("mac_roman").replace("\xa0", " ")
    assert converted(pasted.encode(), Spelling.BOX).decode() == "╔═╦═╗\n╚═╩═╝\n"


def test_an_unfinished_road_is_kept():
    assert converted(b"-- +\n", Spelling.BOX).decode() == "╞╡ ╬\n"
