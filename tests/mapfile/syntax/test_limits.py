"""A map may reach each of its limits, and is refused beyond one before its streets are laid."""

from unittest.mock import patch

import pytest

from roadsim.city.analysis.movements import JunctionMovements
from roadsim.city.lanes.sections import Sections
from roadsim.city.streets import Streets
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MAX_LISTED, MapError

SPURS = "\n".join(["+-" * 2001, "|." * 2001])


def lines(count, line):
    return "\n".join(map(line, range(count)))


# Each makes so much of a thing, which has this limit and these words beyond it.
LIMITS = {
    "buses": (lambda n: lines(n, "bus {}: 1,0 3,0 every 1 h".format), 500, "500 bus lines"),
    "zones": (lambda n: lines(n, "zone 0,0 to {},1: 30".format), 1000, "1,000 zone lines"),
    "gateways": (
        lambda n: lines(n, lambda nth: f"gateway {2 * nth},1: 1"),
        2000,
        "2,000 gateway lines",
    ),
    "a line": (lambda n: "walks: 5 ;".ljust(n, "x"), 10_000, "10,000 characters"),
    "stops": (lambda n: f"bus 1: {'1,0 ' * n}every 1 h", 80, "2 to 80 stops"),
    "walks": (lambda n: f"walks: 1\nwalks: {n - 1}", 2_000_000, "over 2,000,000"),
    "a name": (lambda n: "street 1,0: " + "é" * n, 40, "up to 40"),
    "stages": (
        lambda n: "junction 2,0: lights " + ", ".join((["east-west", "north"] * 5)[:n]),
        8,
        "up to 8 stages",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_can_be_reached_and_more_is_refused_at_once(name, monkeypatch):
    so_much, limit, words = LIMITS[name]
    parse_city(f"{so_much(limit)}\n{SPURS}")
    if name not in ("stops", "a name", "stages"):  # which spoil one line, and others are checked
        monkeypatch.delattr(Streets, "__init__")
    with pytest.raises(MapError, match=words):
        parse_city(f"{so_much(limit + 1)}\n{SPURS}")


@pytest.mark.parametrize(
    ("line", "work", "most"),
    [
        ("lanes 1,0 east: 1", (Sections, "_lay"), 1),
        ("junction 2,0: lights east, west, north", (JunctionMovements, "misfit"), MAX_LISTED + 2),
        ("junction 2,0: lights east, west", (JunctionMovements, "misfit"), MAX_LISTED + 2),
    ],
)
def test_a_wrong_line_that_is_repeated_is_not_tried_each_time(line, work, most):
    with (
        patch.object(*work, autospec=True, side_effect=getattr(*work)) as tried,
        pytest.raises(MapError, match="stopped after"),
    ):
        parse_city(f"{line}\n" * 300 + "--+--\n..|")
    assert 1 <= tried.call_count <= most
