import gc
import weakref

from arcade import key

from roadsim.runtime.plan import read_plan
from roadsim.ui.city.state.commands import Inspect
from tests.ui.city.town import COMMUTER_TOWN
from tests.ui.monkey import monkey_at


def test_a_monkey_breaks_nothing_on_any_screen(player, tmp_path):
    with monkey_at(player, 1, tmp_path) as monkey:
        monkey.play(90 * len(monkey.tour), events_a_game=90)
        # Any change of layout gives other clicks, so the cards are not left to luck.
        monkey.open_next_game()
        player.press(key.G)
        for _ in range(30):
            if not (monkey.done["LaneChange"] and monkey.done["LightsChange"]):
                monkey.use_a_card()
            elif not monkey.done["bus lines"]:
                monkey.draw_a_bus_line()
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


def test_caches_let_go_of_the_art_and_the_city_of_a_game_long_over(player, tmp_path):
    file = tmp_path / "town.map"
    lines = (
        "bus 7: 5,1 13,6 every 1 min\ncrossing 6,4: lights\nwalks: 100 an hour\npalette: winter\n"
    )
    file.write_text(lines + COMMUTER_TOWN, encoding="utf-8")
    kept = []
    for _ in range(3):
        screen = player.watch(read_plan(file).start())
        screen.do(Inspect(screen.state.frame.units[0]))
        player.frames()
        kept.append(list(map(weakref.ref, (screen.view.art, screen.view.art.sprites, screen.city))))
    gc.collect()
    assert [each() for each in kept[0]] == [None] * 3
