import pytest
from arcade import key

from roadsim.games.scores import Board, TopTen
from roadsim.ui.mazes.result import MazeOutcome, ResultScreen

BOARD = Board("prize", title="Garden")


@pytest.fixture
def ending_with(player):
    def shown(score):
        player.window.show(ResultScreen(player.window, MazeOutcome("", "", "", score), BOARD, []))

    return shown


def stored():
    return [(entry.name, entry.score) for entry in TopTen(BOARD).entries]


def test_the_name_is_typed_in_the_row_that_the_score_earns(player, ending_with):
    for name, score in (("First", 900), ("Last", 100)):
        TopTen(BOARD).add(name, score)
    ending_with(500)
    player.type(" {b}[i]Anx")
    player.press(key.BACKSPACE)
    player.type("n\r")
    names = [text for text in player.texts() if text in ("First", "{b}[i]Ann", "Last")]
    assert names == ["First", "{b}[i]Ann", "Last"]
    player.click_on("Save")
    player.window.pop()
    assert stored() == [("First", 900), ("{b}[i]Ann", 500), ("Last", 100)]


def test_a_key_still_held_from_the_game_does_not_type(player, ending_with):
    player.send("on_key_press", key.D, 0)
    player.send("on_text", "d")
    ending_with(500)
    player.send("on_text", "d")
    player.type("Bo")
    player.window.pop()
    assert stored() == [("Bo", 500)]


def test_a_score_outside_the_ten_asks_for_no_name(player, ending_with):
    table = TopTen(BOARD)
    for _ in range(10):
        table.add("Pro", 900)
    ending_with(900)
    assert not player.sees("Type your name")


def test_trouble_with_the_file_is_shown(player, ending_with, user_data):
    (user_data / "scores").write_text("a file where the folder should be")
    ending_with(500)
    player.type("Bo")
    player.press(key.ENTER)
    assert player.sees("Scores cannot be saved")
    assert player.sees("Bo")


def test_the_score_is_on_disk_from_the_start_under_the_name_so_far(player, ending_with):
    ending_with(500)
    assert stored() == [("Anonymous", 500)]
    player.type("Zoe\u0301")
    assert stored() == [("Zoé", 500)]
