import pytest
from arcade import key

from roadsim.runtime.game import Game
from tests.ui.city.town import point_of, targets


def seconds_simulated(player, screen, seconds=2):
    before = screen.world.time_s
    player.wait(seconds)
    return screen.world.time_s - before


def test_space_pauses_and_resumes(player, screen):
    player.press(key.SPACE)
    assert seconds_simulated(player, screen) == 0
    assert "Paused" in player.texts()
    player.click_on("Resume")
    assert seconds_simulated(player, screen) == pytest.approx(2, abs=0.06)


def test_a_single_step_takes_one_and_stays_paused(player, screen):
    steps = screen.world.steps
    player.press(key.T)
    player.click_on("Step")
    player.wait(1)
    assert screen.world.steps == steps + 2


def test_speeds_run_from_a_quarter_to_sixteen(player, screen):
    for _ in range(5):
        player.press(key.BRACKETLEFT)
    for speed in [0.25, 0.5, 1, 2, 4, 8, 16, 16]:
        assert seconds_simulated(player, screen, 1) == pytest.approx(speed, abs=0.06)
        player.press(key.BRACKETRIGHT)
    assert "16×" in player.texts()


def test_cars_move_on_screen_between_steps(player, screen):
    player.wait(3)
    car = int(screen.world.cars["id"][screen.world.cars["speed"].argmax()])
    places = set()
    for _ in range(12):
        player.send("on_update", 1 / 120)
        places.add(screen.place_of(screen.world.car(car)))
    assert len(places) == 12


def test_more_and_less_traffic(player, screen):
    player.press(key.K)
    player.click_on("More")
    assert player.sees("Traffic: 22 cars")
    player.wait_until(lambda: len(screen.world.cars) == 22 + 3, 60)
    for _ in range(9):
        player.press(key.J)
    assert screen.world.civilians_wanted == 0


def test_a_simulation_that_cannot_keep_up_slows_says_so_and_leaves_input_alive(
    player, screen, monkeypatch
):
    spent_s, real_step = [0.0], Game.step

    def slow_step(game, steps):
        spent_s[0] += 0.1 * steps
        real_step(game, steps)

    monkeypatch.setattr(Game, "step", slow_step)
    monkeypatch.setattr(player.window, "stopwatch", lambda: spent_s[0])
    frames_s = []
    for _ in range(60):
        before_s = spent_s[0]
        player.send("on_update", 0.05)
        frames_s.append(spent_s[0] - before_s)
    assert max(frames_s) < 0.15, "no frame tries to catch up"
    assert frames_s.count(0) > 30, "most frames are left to the player"
    assert player.sees("slowed to 0.2")
    player.click(*point_of(screen, (13, 6)))
    assert targets(screen)

    monkeypatch.setattr(Game, "step", real_step)
    player.wait(3)
    assert not player.sees("slowed to")
