from arcade import key

from roadsim.sim.vehicles import Activity
from tests.ui.city.town import a_civilian, point_of, point_on, targets
from tests.ui.player import world_of


def drag_back_to(player, share):
    track = player.find("Timeline").inset(12, 0)
    player.drag(track.right, track.center[1], track.x + share * track.w, track.center[1])
    player.frames()


def test_the_timeline_shows_the_past_and_comes_back_to_now(player, screen):
    player.wait(3)
    then = screen.state.frame
    player.wait(3)
    now = world_of(screen).state_hash()
    player.click_on("Rewind")
    drag_back_to(player, then.steps / world_of(screen).steps)
    assert screen.state.frame.steps == then.steps and player.sees("The past")
    assert sorted(screen.state.frame.cars["x"]) == sorted(then.cars["x"])
    player.click(*point_of(screen, (20, 18)))
    assert player.sees("This is the past") and not targets(screen)
    player.click_on("Step")
    assert screen.state.frame.steps == then.steps + 1
    player.press(key.ESCAPE)
    assert world_of(screen).state_hash() == now and screen.state.frame.steps > then.steps + 50
    assert not screen.play.choices.paused


def nuke_a_car(player, screen):
    player.wait(5)
    victim = a_civilian(screen)
    player.press(key.N)
    player.click(*point_on(screen, victim))
    player.wait(2)
    return victim


def test_a_crash_in_the_feed_is_replayed_slowly_from_just_before(player, screen):
    victim = nuke_a_car(player, screen)
    (line,) = screen.play.hud.side_panel.feed.lines
    player.click_on(f"{line.text} at {line.time_s:.2f}")
    assert screen.state.frame.time_s == round(line.time_s - 3, 6)
    player.wait(5)
    assert screen.state.frame.car(victim).activity != Activity.WRECKED
    player.wait(2)
    assert screen.state.frame.car(victim).activity == Activity.WRECKED
    player.wait_until(lambda: not screen.play.choices.is_rewinding)
    assert screen.play.choices.speed == 1 and list(screen.play.hud.side_panel.feed.lines) == [line]


def test_play_goes_on_from_the_past_as_if_the_rest_had_not_happened(player, screen):
    victim = nuke_a_car(player, screen)
    player.press(key.R)
    drag_back_to(player, 0.3)
    player.click_on("Play on")
    assert world_of(screen).time_s < 3
    player.wait(5)
    assert world_of(screen).car(victim).activity != Activity.WRECKED
    assert player.sees("All quiet so far")


def test_a_ranked_shift_goes_on_only_from_the_present(player, open_city):
    screen = open_city(mode="dispatch")
    player.wait(2)
    steps = world_of(screen).steps
    player.press(key.R)
    drag_back_to(player, 0)
    assert not player.sees("Play on")
    player.press(key.ENTER)
    assert player.sees("A ranked shift") and world_of(screen).steps == steps
