from arcade import key

from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.scores import TopTen
from roadsim.mapfile.reader import load_city
from roadsim.sim.clock import STEPS_PER_S
from tests.ui.city.town import drag
from tests.ui.player import game_of


def let_pass(player, screen, seconds):
    screen.runner.order(lambda game: game.step(seconds * STEPS_PER_S))
    player.catch_up()
    player.frames(2, dt_s=0)


def test_a_town_is_grown_from_the_menu_to_the_top_ten(player, screen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("random.randrange", lambda seeds: 1)
    player.press(key.ESCAPE)
    player.click_on("Grow a town")
    player.click_on("Two Banks")
    screen = player.window.top
    let_pass(player, screen, 12)
    assert player.sees("House: no road") and player.sees("Drag a road past each new building")

    player.press(key.O)
    assert player.sees("Bus lines come on day 5")
    drag(player, (2, 6), (38, 6))
    assert player.sees("and you have 400")
    drag(player, (12, 14), (12, 18))
    assert "360" in player.texts()

    let_pass(player, screen, 110)
    assert player.sees("Day 2") and player.sees("Lights and signs: ")
    player.press(key.ESCAPE)
    player.click_on("Grow a town")
    player.click_on("Go on with the last town")
    screen = player.window.top
    assert player.sees("Day 2") and screen.play.choices.paused and screen.city.is_road((12, 18))

    let_pass(player, screen, 240)
    town = game_of(screen).growth.town
    assert player.sees("10 places have given up")
    player.type("Ada")
    player.press(key.ENTER)
    (best,) = TopTen(LANDSCAPES["river"].board).entries
    assert (best.name, best.score) == ("Ada", town.on_time)
    player.press(key.S)
    assert load_city(tmp_path / "my-two-banks.map").has_grid_of(screen.state.running_map)
