"""What a town shows of itself unasked: its calls, its troubles, and its busiest street."""

import math

from arcade import key

from roadsim.city.grid import center_of
from tests.ui.city.town import targets


def is_looking_at(screen, tile):
    return screen.camera.viewport.inset(40).contains(*screen.camera.to_screen(*center_of(tile)))


def test_a_call_comes_up_and_a_click_on_its_row_sends_a_car(player, town_file):
    screen = player.open(town_file)
    player.wait_until(lambda: screen.state.calls, 25, dt_s=0.25)
    (call,) = screen.state.calls
    assert player.sees(f"{call.title} reported") and not player.sees("SCORE")
    player.press(key.G)
    assert not screen.state.calls
    player.press(key.G)
    player.click_on(f"Call {call.id}")
    assert list(targets(screen).values()) == [(call.tile,)]
    player.wait_until(lambda: not screen.state.calls, 70, dt_s=0.25)
    assert player.sees("dealt with")


def test_a_game_made_in_code_has_no_calls(player, screen):
    player.wait(22, dt_s=0.25)
    assert not screen.state.calls and not player.sees("reported")


def test_a_click_goes_to_each_cut_off_street_and_failed_trip(player, open_city, town_file):
    rows = ["1" * 8 + "." * 52, "-" * 30 + "." * 20 + "-" * 10, "." * 55 + "4"]
    town_file.write_text("\n".join(["trips 2,0 to 55,2: 3000 an hour", *rows]), encoding="utf-8")
    screen = open_city()
    player.wait_until(lambda: player.sees("1 street cut off · "), 20, dt_s=0.25)
    assert player.sees("failed") and not player.sees("Cut off from")
    for tile, words in (((50, 1), "Cut off from the town"), ((2, 0), "No route for")):
        player.click_on("Troubles")
        player.wait(1)
        assert is_looking_at(screen, tile) and player.sees(words)


def test_a_real_town_opens_where_its_cars_are(player, town_file):
    rows = ["P" + "." * 99, "-" * 70 + "+" + "-" * 29, "." * 70 + "|", *["." * 100] * 3]
    head = "credit: Someone\nhead start: 40 s\ntrips 80,1 to 95,1: 900 an hour\n"
    town_file.write_text(head + "\n".join(rows), encoding="utf-8")
    camera = player.open(town_file).camera
    assert math.dist((camera.x, camera.y), center_of((87, 1))) < 200
