"""Suggest, in build mode."""

from arcade import key

from roadsim.city.grid import WEST
from roadsim.experiments.improvement import search
from roadsim.ui.city.building import suggesting
from roadsim.ui.city.state.commands import Enlarge
from tests.experiments.improvement.test_improve import WRONG_WAY_ROUND


def test_a_suggestion_is_shown_on_the_map_and_can_be_taken_and_undone(
    player, open_city, town_file, monkeypatch
):
    monkeypatch.setattr(suggesting, "USUAL_SECONDS", 60)
    monkeypatch.setattr(search, "_SEEDS", (5, 5))
    town_file.write_text(WRONG_WAY_ROUND, encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    player.click_on("Suggest")
    assert player.sees("Looking for what would help")
    screen.play.workshop.suggesting.search.thread.join()
    assert player.sees("1 change would help") and player.sees("All together: mean trip")
    player.click_on("Suggestion 1")
    player.click_on("Take it")
    assert player.sees("Taken") and not player.sees("You have built more")
    assert "Was: lights 8 40" in screen.state.running_map.text
    player.click_on("Undo")
    assert player.sees("Take it") and screen.state.running_map.text == WRONG_WAY_ROUND


def test_closing_the_card_ends_the_search(player, open_city):
    screen = open_city()
    player.press(key.G)
    player.press(key.N)
    under_way = screen.play.workshop.suggesting.search
    player.click_on("Close")
    under_way.thread.join()
    assert not under_way.result.rounds and not player.sees("Looking for")


def test_new_land_ends_the_search_since_its_places_have_moved(player, open_city):
    screen = open_city()
    player.press(key.G)
    player.press(key.N)
    screen.do(Enlarge(WEST))
    player.catch_up()
    player.frames(2)
    assert screen.city.width > 30 and not player.sees("Looking for")
