import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from roadsim.games import scores
from roadsim.games.scores import Board, Entry, TopTen

FORMAT_1 = Path(__file__).parent / "fixtures" / "scores-format-1.json"
POINTS = Board("dispatch", "the map's rows", "Classic")
SECONDS = Board("maze-run", unit="seconds", lowest_wins=True)


def standings(board, folder):
    return [(entry.name, entry.score) for entry in TopTen(board, folder).entries]


def test_format_1_opens_forever_under_the_name_it_was_given(tmp_path):
    shutil.copy(FORMAT_1, tmp_path / "dispatch-d71031024398f43f.json")
    table = TopTen(POINTS, tmp_path)
    assert table.entries == [
        Entry("Zoë", 1250, "2026-12-24"),
        Entry("Anonymous", 87.5, "2026-12-25"),
        Entry("Sam", -40, "2026-12-25"),
    ]
    assert table.add("Kim", 100) == 1
    assert not table.notice


def test_the_best_ten_are_kept_and_a_tie_goes_to_the_earlier(tmp_path):
    table = TopTen(POINTS, tmp_path)
    for score in range(10, 110, 10):
        assert table.add(f"P{score}", score) == 0
    assert not table.qualifies(10)
    assert table.add("Late", 10) is None
    assert table.qualifies(11)
    assert table.add("Tied", 90) == 2
    assert standings(POINTS, tmp_path)[:3] == [("P100", 100), ("P90", 90), ("Tied", 90)]
    assert standings(POINTS, tmp_path)[9:] == [("P20", 20)]


def test_times_rank_lowest_first(tmp_path):
    table = TopTen(SECONDS, tmp_path)
    assert [table.add("A", 60.5), table.add("B", 41.2), table.add("C", 99)] == [0, 0, 2]


def test_each_game_and_map_has_its_own_table_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSIM_DATA", str(tmp_path / "données de jeu"))
    boards = [Board("prize", "one"), Board("prize", "two"), Board("rooms", "one")]
    for score, board in enumerate(boards):
        TopTen(board).add("Ann", score)
    folder = tmp_path / "données de jeu" / "scores"
    assert [standings(board, folder) for board in boards] == [[("Ann", n)] for n in range(3)]


def test_looking_at_a_table_writes_nothing(tmp_path):
    assert TopTen(POINTS, tmp_path / "scores").entries == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("  ", "Anonymous"), ("a\x1b[2J\nb", "a [2J b"), ("x" * 99, "x" * 16), ("\ud800é", "é")],
    ids=["blank", "escapes", "long", "surrogate"],
)
def test_names_are_plain_short_text(tmp_path, typed, kept):
    TopTen(POINTS, tmp_path).add(typed, 1)
    assert standings(POINTS, tmp_path) == [(kept, 1)]


GOOD = FORMAT_1.read_bytes()
DAMAGE = {
    "empty": b"",
    "cut short": GOOD[:-30],
    "binary": bytes(range(256)),
    "not an object": b"[1, 2]",
    "nested": b"[" * 60_000,
    "too large": GOOD + b" " * scores.MAX_FILE_BYTES,
    "no format": GOOD.replace(b'"format"', b'"other"'),
    "score as text": GOOD.replace(b"1250", b'"1250"'),
    "score not a number": GOOD.replace(b"1250", b"NaN"),
    "score beyond floats": GOOD.replace(b"1250", b"9" * 400),
    "bad date": GOOD.replace(b"2026-12-24", b"yesterday"),
}


@pytest.mark.parametrize("damaged", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_set_aside_whole(tmp_path, damaged):
    (tmp_path / POINTS.file_name).write_bytes(damaged)
    table = TopTen(POINTS, tmp_path)
    table.add("Ann", 5)
    (aside,) = tmp_path.glob("*.damaged-*")
    assert aside.read_bytes() == damaged
    assert aside.name in table.notice
    assert standings(POINTS, tmp_path) == [("Ann", 5)]


def test_damage_during_a_game_does_not_overwrite_earlier_damage(tmp_path):
    path = tmp_path / POINTS.file_name
    path.write_text("first")
    table = TopTen(POINTS, tmp_path)
    path.write_text("second")
    table.add("Ann", 5)
    assert sorted(file.read_text() for file in tmp_path.glob("*.damaged-*")) == ["first", "second"]


@pytest.mark.parametrize("size", [1, 100_000])
def test_a_newer_file_is_left_alone(tmp_path, size):
    path = tmp_path / POINTS.file_name
    path.write_text(newer := json.dumps({"format": 2, "anything": "x" * size}))
    table = TopTen(POINTS, tmp_path)
    assert "newer" in table.notice
    assert table.add("Ann", 5) == 0
    assert path.read_text() == newer
    assert not list(tmp_path.glob("*.damaged-*"))


def test_an_unwritable_home_keeps_the_score_until_it_can_be_saved(tmp_path):
    (obstacle := tmp_path / "home").write_text("a file where the folder should be")
    table = TopTen(POINTS, obstacle / "scores")
    assert table.add("Ann", 5) == 0
    assert "cannot be saved" in table.notice
    obstacle.unlink()
    table.add("Bo", 7)
    assert standings(POINTS, obstacle / "scores") == [("Bo", 7), ("Ann", 5)]
    assert not table.notice


def test_a_score_waits_for_the_lock_and_is_not_written_without_it(tmp_path, monkeypatch):
    monkeypatch.setattr(scores, "LOCK_WAIT_S", 0.05)
    table = TopTen(POINTS, tmp_path)
    with FileLock(table.path.with_suffix(".lock")):
        assert table.add("Ann", 5) == 0
    assert "cannot be saved" in table.notice
    assert not table.path.exists()


def test_games_that_finish_together_all_keep_their_scores(tmp_path):
    finish = """
import pathlib, sys
from roadsim.games.scores import Board, TopTen
table = TopTen(Board("race"), pathlib.Path(sys.argv[1]))
print(flush=True)
sys.stdin.read()
for score in range(5):
    table.add(sys.argv[2], score)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", finish, tmp_path, "A"], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", finish, tmp_path, "B"], **pipes) as second,
    ):
        for game in (first, second):
            game.stdout.readline()
        for game in (first, second):
            game.stdin.close()
    everyone = [(name, score) for name in "AB" for score in range(5)]
    assert sorted(standings(Board("race"), tmp_path)) == everyone
