"""Makes the pictures of docs/playing.md from the real window: python -m tools.pictures.playing"""

import tempfile
from pathlib import Path

import numpy as np
from arcade import MOUSE_BUTTON_RIGHT, key
from PIL import Image

from roadsim.city.grid import SCHOOL, center_of
from roadsim.mapfile.bundled import DEFAULT_MAP, find_map
from roadsim.runtime.plan import read_plan
from roadsim.sim.walks import Holdup
from roadsim.ui.city.state.bus_stops import place_of
from roadsim.ui.city.state.commands import Inspect
from tests.ui.player import open_player, world_of

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    with open_player() as player:
        save(window(player), "playing-window.png")
        player.resize(960, 600)
        save(side_by_side(*trips(player)), "playing-trips.png")
        save(side_by_side(*people(player)), "playing-people.png")
        save(side_by_side(distances(player), congestion(player)), "playing-overlays.png")
        save(rewinding(player), "playing-rewind.png")
        save(broken_map(player), "playing-reload.png")


def save(image, name):
    image = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
    image.save(IMAGES / name, optimize=True)


def opened(player, source, **flags):
    player.window.notices.clear()
    return player.open(read_plan(source, **flags))


def send_by_minimap(player, screen, x_m, y_m):
    player.click(*screen.play.hud.side_panel.minimap.camera.to_screen(x_m, y_m), MOUSE_BUTTON_RIGHT)


def window(player):
    screen = opened(player, DEFAULT_MAP)
    player.wait(25)
    left, top, right, bottom = screen.camera.visible_m
    middle = left + 55, top + 10, right - 20, bottom - 10
    player.wait_until(lambda: screen.state.frame.cars_within(*middle)["is_open"].any(), 600, 0.25)
    send_by_minimap(player, screen, right - 30, top + 20)
    player.wait(2)
    player.click(*screen.state.on_screen(commuter_in_view(player, screen)))
    player.frames(3)
    player.leave()
    return player.screenshot()


def commuter_in_view(player, screen):
    """The one with the most of its route in view, clear of the card."""
    world, view = world_of(screen), np.add(screen.camera.visible_m, (0, 10, -10, -10))
    view[0] = screen.camera.to_world(300, 0)[0]

    def seen_m(car):
        route = world.progress(car.id).route_m
        inside = np.cumprod(((route > view[:2]) & (route < view[2:])).all(axis=1))
        return np.hypot(*np.diff(route[inside > 0], axis=0).T).sum()

    def commuters():
        cars = world.cars_within(*view)
        return cars[(cars["trip"] > 0) & (cars["speed"] > 3)]

    player.wait_until(lambda: len(commuters()) > 3, 60)
    return max(commuters(), key=seen_m)


def trips(player):
    """The busiest street, and the busiest school."""
    screen = opened(player, DEFAULT_MAP)
    player.wait(60)
    world = world_of(screen)

    def looking_at(tile, zoom):
        screen.camera.zoom = zoom
        screen.camera.look_at(*center_of(tile))
        player.move(*screen.camera.to_screen(*center_of(tile)))
        player.press(key.V)
        player.wait(0.5)
        return map_of(player, screen)

    roads = [tuple(tile) for tile in np.argwhere(world.city.arms)[:, ::-1].tolist()]
    street = max(roads, key=lambda tile: len(use.trips) if (use := world.street_use(tile)) else 0)
    schools = [tuple(tile) for tile in np.argwhere(world.city.tiles == SCHOOL)[:, ::-1].tolist()]
    school = max(schools, key=lambda tile: len(world.trips_at(tile)))
    return looking_at(street, 0.5), looking_at(school, 1.0)


def people(player):
    """Somebody who waits for green, and a stop at which people board."""
    screen = opened(player, DEFAULT_MAP)

    def looking_at(subject):
        x_m, y_m = screen.state.whereabouts(subject)
        screen.camera.zoom = 3
        screen.camera.look_at(x_m - 10, y_m + 6)
        screen.do(subject)
        player.frames(3)
        return map_of(player, screen)

    def longest_wait():
        waiting = screen.state.frame.people
        return max(waiting, key=lambda each: each.stood_s * (each.holdup == Holdup.RED_LIGHT))

    def boarding():
        frame = screen.state.frame
        stops = frame.stops[frame.cars["stop"][frame.cars["is_open"] != 0]]
        return stops[stops["queue"] > 1]

    player.wait(30, dt_s=0.25)
    person = looking_at(Inspect(person=int(longest_wait().id)))
    player.wait_until(lambda: len(boarding()), 900, dt_s=0.25)
    return person, looking_at(Inspect(stop=place_of(boarding()[0])))


def map_of(player, screen):
    player.leave()
    view = screen.camera.viewport
    return player.screenshot().crop((0, 0, view.w, view.h))


def distances(player):
    screen = opened(player, "classic")
    player.press(key.KEY_0)
    player.press(key.SPACE)
    player.press(key.B)
    send_by_minimap(player, screen, *center_of((12, 8)))
    player.wait(1.5)
    return map_of(player, screen)


def congestion(player):
    screen = opened(player, "classic", cars=150)
    for symbol in (key.KEY_0, key.C, key.L, key.L):
        player.press(symbol)
    send_by_minimap(player, screen, *screen.state.place_of(world_of(screen).car(1)))
    player.wait(40)
    player.draw()
    player.wait(2)
    return map_of(player, screen)


def rewinding(player):
    screen = opened(player, "classic", cars=60, reckless=0.6)
    lines = screen.play.hud.side_panel.feed.lines
    player.wait(40)
    player.wait_until(lambda: any(line.is_crash and line.time_s > 40 for line in lines), 600)
    crash = lines[-1]
    player.wait(10)
    player.click_on(f"{crash.text} at {crash.time_s:.2f}")
    player.wait(5.4)
    player.leave()
    return player.screenshot()


def broken_map(player):
    with tempfile.TemporaryDirectory() as folder:
        path, text = Path(folder) / "town.map", find_map("classic").read_text(encoding="utf-8")
        path.write_text(text, encoding="utf-8")
        screen = opened(player, path)
        path.write_text(text.replace("╬", "#", 1), encoding="utf-8")
        player.wait(13)
        screen.camera.look_at(*center_of((10, 5)))
        return map_of(player, screen).crop((0, 0, screen.camera.viewport.w, 400))


def side_by_side(left, right):
    both = Image.new("RGB", (left.width + 8 + right.width, left.height), "white")
    both.paste(left)
    both.paste(right, (left.width + 8, 0))
    return both


if __name__ == "__main__":
    main()
