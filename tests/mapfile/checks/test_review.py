import re

import numpy as np
import pytest
from hypothesis import given

from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.city.joining import road_networks
from roadsim.mapfile.reader import parse_map
from tests.mapfile.drawings import cities, seeded


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("╞══", 1, 3, "dangles to the east. Continue it, or type ╡"),
        ("--- +", 1, 5, "joins nothing"),
        ("+--+\n|--+\n+--+", 2, 2, "does not join the one to its west"),
        ("-- ----", 1, 1, "2 road tiles are an island"),
        ("---\n.\n.P", 3, 2, "station has no road"),
        ("---\n\n111", 2, 1, "blank line"),
        ("~~~\n+--+\n+--+\n~~~", 1, 1, "Markdown fence"),
        ("╔═╦═╗\n║g╞═╣\n╚═╩═╝", 2, 3, "not a tee.*type ╠"),
        ("+-╥-+\n|g|g|\n+-+-+", 1, 3, "not a tee.*type ╦"),
        ("1t~", None, None, "scenery"),
    ],
)
def test_a_doubtful_map_reads_with_one_warning(text, line, column, cause):
    (warning,) = parse_map(text).warnings
    assert (warning.line, warning.column) == (line, column)
    assert re.search(cause, warning.message)


@pytest.mark.parametrize("text", ["+--+-\n|P |\n+--+", "╔═╦╡\n╚═╝", "++\n++", "~~~\n---\n~~~"])
def test_a_sound_map_has_no_warning(text):
    assert parse_map(text).warnings == []


def test_a_flood_of_warnings_is_counted():
    warnings = parse_map("╞═ " * 150).warnings
    assert {"and 50 more dangling roads.", "and 49 more islands."} < {w.message for w in warnings}


@seeded
@given(cities())
def test_networks_are_those_that_a_flood_fill_finds(city):
    expected = np.zeros(city.arms.shape, int)
    for start in np.argwhere(city.arms):
        number, waiting = expected.max() + 1, [tuple(start)]
        while waiting:
            y, x = waiting.pop()
            if not expected[y, x]:
                expected[y, x] = number
                arms = [way for way in range(4) if city.arms[y, x] >> way & 1]
                waiting += [(y + STEP_Y[way], x + STEP_X[way]) for way in arms]
    assert road_networks(city.arms).tolist() == expected.tolist()
