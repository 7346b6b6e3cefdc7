"""Crossings and bus lines, by real mouse events."""

from arcade import key

from tests.ui.city.test_engineering import CROSSING, JUNCTION, STREET, build, click_on
from tests.ui.city.town import drag, middle_of
from tests.ui.player import game_of

__all__ = ["build"]


def added(screen):
    return [line for line in game_of(screen).city.text.splitlines() if line not in CROSSING]


def click(player, screen, *tiles):
    for tile in tiles:
        player.click(*middle_of(screen, tile))


def test_a_crossing_is_placed_changed_and_removed_and_brings_people(player, build):
    screen = build()
    click_on(player, "Crossing")
    click(player, screen, JUNCTION)
    assert player.sees("people cross anyway") and not added(screen)
    click(player, screen, STREET, (22, 7), STREET)
    click_on(player, "Lights")
    assert added(screen) == ["crossing 13,7: lights", "crossing 22,7: zebra"]
    click_on(player, "Remove", "Add people", "Bulldoze")
    click(player, screen, (22, 7))
    (walks,) = added(screen)
    assert walks.startswith("walks: ") and game_of(screen).city.is_road((22, 7))
    click_on(player, *["Undo"] * 6)
    assert game_of(screen).city.text == CROSSING


def test_a_bus_line_is_drawn_changed_and_removed(player, build):
    screen = build()
    click_on(player, "Bus line")
    click(player, screen, JUNCTION)
    assert player.sees("between its junctions")
    click(player, screen, (14, 12))
    player.move(*middle_of(screen, (26, 12)))
    player.frames(3)
    assert screen.play.workshop.bus_lines.routes["1"].line.stops[-1] == (26, 12) and not added(
        screen
    )
    click(player, screen, (26, 12), (24, 7))
    assert added(screen) == ["bus 1: 14,12 26,12 24,7 every 3 min"]
    click(player, screen, (20, 12))
    drag(player, (24, 7), (28, 9))
    drag(player, (26, 12), (23, 10))
    click_on(player, "And back", "Every plus", "Name…")
    player.type("X9")
    player.press(key.ENTER)
    player.frames()
    assert added(screen) == ["bus X9: 14,12 20,12 28,9 20,12 14,12 every 4 min"]
    player.press(key.ESCAPE)
    click_on(player, "Select", "Bus X9 on the map", "Remove")
    assert game_of(screen).city.text == CROSSING
    click_on(player, "Undo")
    assert len(game_of(screen).city.settings.buses) == 1
