import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.games.mazes.pen import MAX_OUTLINE_CHARACTERS, MAX_REACH, draw, rows_of


@pytest.mark.parametrize(
    ("outline", "rows"),
    [
        ("C#E7S7W7N7", ["########", *["#      #"] * 6, "########"]),
        ("C#E7S7W3C-2C#2N7", ["########", *["#      #"] * 6, "###--###"]),
        ("C#E2J3C+2", ["##   ++"]),
        ("3", ["###"]),
        ("cx e2 s2", ["xxx", "  x"]),
        ("C71CN1CC1C 1CJ1", ["7NC J"]),  # after C, nothing is a command
        ("J2 2", ["  ##"]),
        ("W2N2", ["#", "###"]),
        ("E3WCo2", ["##oo"]),
        ("C═12", ["═" * 12]),
        ("E0J0", []),
        ("", []),
    ],
)
def test_what_an_outline_draws(outline, rows):
    assert rows_of(draw(outline)) == rows


@pytest.mark.parametrize(
    ("outline", "column", "words"),
    [
        ("C#E7Q2", 5, "'Q'"),
        ("E-3", 2, "'-'"),
        ("E٣", 2, "unknown"),
        ("E2ſ2", 3, "unknown"),
        ("E3C", 3, "character"),
        ("C\x1b3", 1, "printable"),
        ("C字3", 1, "single-width"),
        ("E3JS", 3, "J3"),
        ("E99999999999999999999", 2, "smaller"),
        ("SJ501", 2, "501"),
        ("E300 300", 6, "300"),
        ("E500W500" * 10 + "E1", 82, "dry"),
        ("E" * (MAX_OUTLINE_CHARACTERS + 1), MAX_OUTLINE_CHARACTERS + 1, "Shorten"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_bad_outline_is_refused_with_its_position(outline, column, words):
    with pytest.raises(RoadsimError, match=words) as refusal:
        draw(outline)
    assert refusal.value.column == column


def test_the_limits_themselves_are_allowed():
    assert rows_of(draw("E500W500" * 10)) == ["#" * (MAX_REACH + 1)]
    assert draw("E" * MAX_OUTLINE_CHARACTERS) == {}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("CNSEWJcj0123456789#- \n\x00é", max_size=30))
def test_any_text_draws_printable_rows_or_is_refused(outline):
    try:
        assert all(row.isprintable() for row in rows_of(draw(outline)))
    except RoadsimError as refusal:
        assert 1 <= refusal.column <= len(outline)
