import pytest
from arcade import key

from roadsim.runtime.game import Game
from tests.ui.city.town import point_of, targets
from tests.ui.player import world_of


def seconds_simulated(player, screen, seconds=2):
    before = world_of(screen).time_s
    player.wait(seconds)
    return world_of(screen).time_s - before


def test_space_pauses_and_resumes(player, screen):
    player.press(key.SPACE)
    assert seconds_simulated(player, screen) == 0
    assert "Paused" in player.texts()
    player.click_on("Resume")
    assert seconds_simulated(player, screen) == pytest.approx(2, abs=0.06)


def test_a_single_step_takes_one_and_stays_paused(player, screen):
    steps = world_of(screen).steps
    player.press(key.T)
    player.click_on("Rewind")
    player.click_on("Step")
    player.wait(1)
    assert world_of(screen).steps == steps + 2


def test_speeds_run_from_a_quarter_to_sixteen(player, screen):
    for _ in range(5):
        player.press(key.BRACKETLEFT)
    for speed in [0.25, 0.5, 1, 2, 4, 8, 16, 16]:
        assert seconds_simulated(player, screen, 1) == pytest.approx(speed, abs=0.06)
        player.press(key.BRACKETRIGHT)
    assert "16×" in player.texts()


def test_cars_move_on_screen_between_steps(player, screen):
    player.wait(3)
    car = int(world_of(screen).cars["id"][world_of(screen).cars["speed"].argmax()])
    places = set()
    for _ in range(12):
        player.send("on_update", 1 / 120)
        places.add(screen.state.place_of(world_of(screen).car(car)))
    assert len(places) == 12


def test_more_and_less_traffic(player, screen):
    player.press(key.K)
    player.click_on("More")
    assert player.sees("Traffic: 22 cars")
    player.wait_until(lambda: len(world_of(screen).cars) == 22 + 3, 60)
    for _ in range(9):
        player.press(key.J)
    assert world_of(screen).civilians_wanted == 0


def test_a_simulation_that_cannot_keep_up_slows_and_says_so(player, open_city, monkeypatch):
    spent_s, real_step = [0.0], Game.step

    def slow_step(game, steps=1):
        spent_s[0] += 0.1 * steps
        real_step(game, steps)

    monkeypatch.setattr(Game, "step", slow_step)
    monkeypatch.setattr(player.window, "stopwatch", lambda: spent_s[0])
    screen = open_city()
    player.wait(3, dt_s=0.1)
    assert player.sees("slowed to 0.5")
    player.click(*point_of(screen, (13, 6)))
    assert targets(screen)

    monkeypatch.setattr(Game, "step", real_step)
    player.wait(3)
    assert not player.sees("slowed to")
