import gc
import weakref

from arcade import key

from tests.ui.monkey import monkey_at


def test_a_monkey_breaks_nothing_on_any_screen(player, tmp_path):
    with monkey_at(player, 1, tmp_path) as monkey:
        monkey.play(120 * len(monkey.tour), events_a_game=120)
        monkey.check_not_stuck()
    assert {"CityScreen", "Menu", "HelpScreen"} < set(monkey.screens_seen)
    assert len(monkey.screens_seen) >= 7
    assert monkey.done["edits"] and monkey.done["rewinds"]
    assert monkey.done["LaneChange"] and monkey.done["LightsChange"] and monkey.done["bus lines"]


def test_a_game_that_is_left_frees_its_screen(player, tmp_path):
    left = []
    with monkey_at(player, 1, tmp_path) as monkey:
        for _ in range(len(monkey.tour) + 1):
            monkey.open_next_game()
            player.press(key.ENTER)
            player.frames()
            left.append(weakref.ref(player.window.screens[0]))
    gc.collect()
    assert [screen() for screen in left if screen()] == []
