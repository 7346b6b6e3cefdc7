from arcade import key

from roadsim.games.puzzles.bundled import PUZZLES
from tests.ui.city.town import drag, middle_of
from tests.ui.player import world_of


def test_the_first_puzzle_is_won_by_doing_as_it_says(player, screen):
    player.press(key.ESCAPE)
    player.click_on("Puzzles")
    player.click_on("First fix")
    player.click_on("Test")
    player.frames()
    assert player.sees("Jam on High Street") and player.sees("cars wait, on average")
    assert player.sees("Click this junction")
    player.click(*middle_of(player.window.top, (8, 4)))
    player.click_on("Lights")
    assert player.sees("Now choose Road")
    player.click_on("Road")
    assert player.sees("Drag a road across")
    drag(player, (10, 1), (27, 1))
    assert player.sees("over the budget") and player.sees("100 of 120 left")
    drag(player, (15, 4), (21, 4))
    assert player.sees("press Test")
    queuing = world_of(player.window.top).car_count
    player.click_on("Test")
    player.frames()
    assert world_of(player.window.top).car_count < queuing / 2, "the old queue has gone"
    assert PUZZLES[0].stars_for(PUZZLES[0].best_s()) == 3
    player.click_on("Next")
    assert player.window.top.city.name == PUZZLES[1].title
