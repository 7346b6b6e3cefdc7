from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.games.mazes.bundled import PRIZE_MAZES
from roadsim.games.mazes.legend import make_legend
from roadsim.games.mazes.prize import PrizeGame
from roadsim.games.mazes.prize_file import MAX_CELLS, parse_prize_maze, read_prize_maze
from roadsim.games.mazes.solutions import prize_keys

SMALL = "#######\n#*P $ #\n#C### #\n#D#X  #\n#######\n"


def parse(text, **legend):
    return parse_prize_maze(text, Path("mine.txt"), make_legend(**legend))


@pytest.mark.parametrize(
    ("keys", "position", "score", "finished"),
    [
        ("", (1, 1), 100, False),
        ("wawa", (1, 1), 100, False),
        ("wawaw", (1, 1), 99, False),
        ("dada", (1, 1), 125, False),
        ("s", (1, 2), 110, False),
        ("ss", (1, 3), 210, False),
        ("ddd", (4, 1), 175, False),
        ("ddddssaa", (3, 3), 174, True),
        ("ddddssaa" + "d" * 20, (3, 3), 174, True),
        ("w" * 505, (1, 1), -1, False),
    ],
    ids=lambda value: str(value)[:10],
)
def test_the_score(keys, position, score, finished):
    game = PrizeGame(parse(SMALL))
    game.play(keys)
    assert (game.position, game.score, game.finished) == (position, score, finished)


@pytest.mark.parametrize("path", PRIZE_MAZES.values(), ids=PRIZE_MAZES)
def test_a_bundled_maze_is_large_and_every_prize_can_be_had(path):
    maze = read_prize_maze(path)
    assert min(maze.width, maze.height) >= 20
    assert len(maze.prizes) >= 5
    game = PrizeGame(maze)
    game.play(prize_keys(maze))
    assert game.finished
    assert not game.remaining


SPELLINGS = {
    "crlf": SMALL.replace("\n", "\r\n").encode(),
    "bom": SMALL.encode("utf-8-sig"),
    "utf-16": SMALL.encode("utf-16"),
    "dots": SMALL.replace(" ", ".").encode(),
    "s and e": SMALL.replace("*", "S").replace("X", "E").encode(),
    "lower case": SMALL.lower().encode(),
    "blocks": SMALL.replace("#", "█").encode(),
    "blocks in cp437": SMALL.replace("#", "█").encode("cp437"),
    "margins": ("\n \n  " + SMALL.replace("\n", "   \n  ") + "\n").encode(),
    "a space between cells": "\n".join(map(" ".join, SMALL.splitlines())).encode(),
    "the same, indented": "\n".join(" " + " ".join(row) for row in SMALL.splitlines()).encode(),
    "double-spaced": SMALL.replace("\n", "\n\n").encode(),
    "a stray line of spaces": SMALL.replace("\n", "\n   \n", 1).encode(),
    "comments": ("; mine\n" + SMALL.replace("\n", "\n; note\n", 1)).encode(),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_ordinary_spellings_give_the_same_maze(tmp_path, content):
    (tmp_path / "mine.txt").write_bytes(content)
    assert read_prize_maze(tmp_path / "mine.txt") == parse(SMALL)


def test_flags_give_any_other_legend_and_overrule_the_standard_one():
    theirs = SMALL.translate(str.maketrans("# *XP$", "X0AB;o"))
    maze = parse(theirs, wall="X", floor="0", start="A", exit="B", prizes=[";", "o=50"])
    assert maze == parse(SMALL)


@pytest.mark.parametrize("prize", ["", "ab", "o=", "o=0", "o=-5", "o=1000001", "o=x", "#=5"])
def test_a_senseless_legend_is_refused(prize):
    with pytest.raises(RoadsimError, match=r"--prize|two meanings"):
        make_legend(wall="#", prizes=[prize])


@pytest.mark.parametrize(
    ("text", "keys"),
    [("*#X\n ##  \n   \n", "ssdddwwa"), (" *#\n ##\n  X", "assdd"), ("*#X\n   ", "sddw")],
    ids=["ragged", "floor down the left", "floor along the bottom"],
)
def test_with_no_outer_wall_spaces_are_floor_and_the_edge_stops_the_player(text, keys):
    game = PrizeGame(parse(text))
    game.play("ww" + keys)
    assert game.finished


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("\n###\n#X#\n###", "2:1", "no start"),
        ("#* #", "1:1", "no exit"),
        ("; two\n  #####\n  #X*X#\n  #####", "3:6", "second exit.*line 3, column 4"),
        ("*X\n.S", "2:2", "second start.*line 1, column 1"),
        ("*#\n#X", "2:2", "cannot be reached.*line 1, column 1"),
        ("*.\n?X", "2:1", r"'\?'.*--wall"),
        ("# # # #\n# * ? X\n# # # #", "2:5", r"'\?'"),
        ("*\tX", "1:2", "tab"),
        ("My maze\n\n*.X", "1:1", "'M'.*;"),
        ("*.\n\n.X", "2:1", "empty line"),
        ("*X" + "." * (MAX_CELLS - 1), f"1:{MAX_CELLS + 1}", "limit"),
        ("*X" + "\n." * MAX_CELLS, f"{MAX_CELLS + 1}:1", "limit"),
    ],
    ids=lambda value: repr(value)[:14],
)
def test_a_broken_maze_is_refused_with_the_place(text, place, words):
    with pytest.raises(RoadsimError, match=f"^mine.txt:{place}: .*{words}"):
        parse(text)


def test_the_top_ten_follows_the_layout_and_not_the_spelling():
    def table(text, fog=False):
        return parse(text).board(fog).file_name

    assert table(SMALL) == table(SMALL.replace(" ", "."))
    assert len({table(SMALL), table(SMALL, fog=True), table(SMALL.replace("$", "P"))}) == 3


def test_the_fog_lifts_along_straight_passages_and_stays_lifted():
    game = PrizeGame(parse("#########\n#*      #\n####### #\n#X      #\n#########"))
    assert game.seen[:3].all()
    assert not game.seen[3:].any()
    game.play("dddddd" + "aaaaaa")
    assert game.seen[3, 7]
    assert not game.seen[3, 1]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("##  .\n\n;\t\xa0", max_size=40), st.integers(0, 40), st.integers(0, 40))
def test_any_text_is_a_maze_that_can_be_finished_or_is_refused(text, start, way_out):
    text = text[:start] + "*" + text[start:]
    try:
        maze = parse(text[:way_out] + "X" + text[way_out:])
    except RoadsimError:
        return
    game = PrizeGame(maze)
    game.play(prize_keys(maze))
    assert game.finished
