"""Makes the README's GIF by playing the real window: python -m tools.pictures.demo

It searches seeds for an overtake near the police station, then sends a car and nukes another.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ImageDraw

from roadsim.art.movie import gif_bytes
from roadsim.games.setup import Setup
from roadsim.mapfile.grid import HOUSES, STATION, TILE_M, center_of, tile_at
from roadsim.mapfile.reader import load_city
from roadsim.runtime.plan import Plan
from roadsim.sim.clock import STEP_S
from roadsim.sim.orders import Goto
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from tests.ui.player import game_of, open_player, world_of

OUTPUT = Path(__file__).parents[2] / "docs" / "images" / "demo.gif"
MAX_BYTES = 3_000_000
WINDOW, ZOOM = (1120, 630), 2.0
REACH_M = np.array([52, 26])  # from the middle of the view; the action stays within this
FRAME_S = 0.06
LEAD_IN_S = 1.5
GLIDE_S = 0.8
OVERTAKE_S = (2.5, 7.0)
SEEDS, SEARCH_S = range(1, 25), 240
ARROW = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


class Overtake(NamedTuple):
    seed: int
    car: int
    start_s: float
    end_s: float
    speed_mps: float
    middle: np.ndarray  # of a view that also holds the station


def main():
    city = load_city("harbor")
    station = np.array(center_of(np.argwhere(city.tiles == STATION)[0][::-1]))
    found = [each for seed in SEEDS for each in overtakes(new_game(city, seed), station)]
    with open_player(WINDOW) as player:
        for overtake in sorted(found, key=lambda each: -charm(city, each)):
            game = new_game(city, overtake.seed)
            game.step(round((overtake.start_s - LEAD_IN_S) / STEP_S))
            take = Take(player, game, overtake.middle)
            if take.play(overtake) and len(gif := take.gif()) < MAX_BYTES:
                OUTPUT.write_bytes(gif)
                print(f"Seed {overtake.seed} at {overtake.start_s:.1f} s: {len(gif):,} bytes.")
                return
    raise SystemExit("No seed showed an overtake, a dispatch and an explosion in one view.")


def new_game(city, seed):
    return Plan(city, Setup(seed=seed, reckless=0)).start()


def charm(city, overtake):
    """A fast pass is best, among many kinds of scenery."""
    (left, top), (right, bottom) = (tile_at(*overtake.middle + way * REACH_M) for way in (-1, 1))
    scenery = city.tiles[top : bottom + 2, left : right + 1]
    return 3 * len(np.unique(scenery[scenery >= HOUSES])) + overtake.speed_mps


def place(car):
    return np.array([car["x"], car["y"]])


def overtakes(game, station):
    """Each whole pass that fits in a view with the station."""
    begun = {}
    while game.world.time_s < SEARCH_S:
        game.step(4)
        world = game.world
        cars = world.cars_within(*(station - 2 * REACH_M), *(station + 2 * REACH_M))
        passing = {int(car["id"]): car for car in cars if car["activity"] == Activity.OVERTAKING}
        for car_id in passing.keys() - begun.keys():
            begun[car_id] = world.time_s, passing[car_id], cars
        for car_id in begun.keys() - passing.keys():
            start_s, before, others = begun.pop(car_id)
            if start_s < 5 * LEAD_IN_S or not has_passed(world, before, others):
                continue
            places = np.array([station, place(before), place(world.car(car_id))])
            is_brisk = OVERTAKE_S[0] < world.time_s - start_s < OVERTAKE_S[1]
            if is_brisk and (np.ptp(places, axis=0) < 2 * REACH_M).all():
                speed_mps = math.dist(*places[1:]) / (world.time_s - start_s)
                middle = (places.min(axis=0) + places.max(axis=0)) / 2
                yield Overtake(world.seed, car_id, start_s, world.time_s, speed_mps, middle)


def has_passed(world, car, others):
    """Whether the vehicle that was just ahead of this car is now behind it."""
    forward = np.array([math.cos(car["heading"]), math.sin(car["heading"])])
    for other in others[np.cos(others["heading"] - car["heading"]) > 0.9]:
        gap, now = place(other) - place(car), [world.car(int(c["id"])) for c in (car, other)]
        if gap @ forward > 3 and np.hypot(*gap) < 25 and all(each is not None for each in now):
            return (place(now[0]) - place(now[1])) @ forward > 4
    return False


class Take:
    """One attempt at filming, through the mouse and keys alone."""

    def __init__(self, player, game, middle):
        self.player, self.middle, self.frames = player, middle, []
        self.screen = player.watch(game)
        self.screen.camera.zoom = ZOOM
        self.screen.camera.look_at(*middle)
        self.pointer = None

    def play(self, overtake):
        """Whether the police car was seen to respond, and a car to explode."""
        world, to_screen = world_of(self.screen), self.screen.camera.to_screen
        self.film(LEAD_IN_S - 0.6)
        self.click(lambda: self.screen.sight.on_screen(world.car(overtake.car)))
        self.let_go()
        self.film(overtake.end_s - world.time_s)
        self.player.type("q")
        target = self.best_target()
        self.click(lambda: to_screen(*target))
        sent = [car for car in world.police_ids if not world.duty(car).free]
        if not sent or len(world.route(sent[0])) < 5:
            return False
        start = place(world.car(sent[0]))
        self.film(3.0)
        self.click(lambda: self.player.find("Nuke").center)
        victim = self.victim(sent[0])
        self.click(lambda: self.screen.sight.on_screen(world.car(victim)))
        self.let_go()
        self.film(3.6)
        responded = math.dist(start, target) - math.dist(place(world.car(sent[0])), target) > 25
        wreck = world.car(victim)
        return responded and wreck["activity"] == Activity.WRECKED and self.is_in_view(place(wreck))

    def best_target(self):
        """The road in view toward which, in a rehearsal, the nearest police car gets farthest."""
        at_click = world_of(self.screen).copy()
        at_click.step(round(GLIDE_S / STEP_S))

        def progress_m(road):
            world = at_click.copy()
            car = world.nearest_police(tile_at(*road))
            if car is None or world.frame.car_at(*road, reach_m=5):  # a click would pick that car
                return -math.inf
            before_m = math.dist(place(world.car(car)), road)
            world.apply(Goto(car, tile_at(*road)))
            world.step(round(8 / STEP_S))
            return before_m - math.dist(place(world.car(car)), road)

        roads = (np.argwhere(at_click.city.arms)[:, ::-1] + 0.5) * TILE_M
        return max(filter(self.is_in_view, roads), key=progress_m)

    def is_in_view(self, point):
        return (abs(point - self.middle) < REACH_M * 1.1).all()

    def victim(self, police_id):
        """The civilian that will be nearest the middle of the view, away from the police."""
        future = game_of(self.screen).copy()
        future.step(round(1 / STEP_S))
        police, cars = place(future.world.car(police_id)), future.world.cars
        clear = [
            c for c in cars[cars["model"] != POLICE_MODEL] if np.hypot(*(place(c) - police)) > 30
        ]
        return int(min(clear, key=lambda car: np.hypot(*(place(car) - self.middle)))["id"])

    def click(self, aim):
        start = np.array(self.pointer or self.screen.camera.viewport.center)
        for share in np.linspace(0, 1, round(GLIDE_S / FRAME_S)):
            self.pointer = (start + (aim() - start) * (1 - (1 - share) ** 3)).tolist()
            self.player.move(*self.pointer)
            self.film(FRAME_S)
        self.player.click(*aim())

    def let_go(self):
        self.pointer = None
        self.player.leave()

    def film(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.player.send("on_update", FRAME_S)
            frame = self.player.screenshot().convert("RGB")
            if self.pointer:  # a screenshot leaves out the system's pointer
                x, y = self.player.in_window(*self.pointer)
                corners = ARROW + np.array([x, frame.height - y])
                ImageDraw.Draw(frame).polygon(corners.ravel().tolist(), "white", "black")
            self.frames.append(frame)

    def gif(self):
        return gif_bytes(iter(self.frames), FRAME_S, self.screen.view.art.colors.table())


if __name__ == "__main__":
    main()
