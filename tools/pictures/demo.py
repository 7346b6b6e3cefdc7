"""Makes the README's GIF by playing the real window: python -m tools.pictures.demo

It follows a trip over Wrenmouth's old bridge, builds a second bridge, and sends a police car.
"""

import math

import numpy as np
from arcade import MOUSE_BUTTON_LEFT
from PIL import ImageDraw

from roadsim.art.movie import gif_bytes
from roadsim.city.grid import TILE_M, center_of
from roadsim.mapfile.bundled import DEFAULT_MAP
from roadsim.runtime.plan import read_plan
from roadsim.sim.clock import STEP_S
from roadsim.sim.orders import Goto
from tests.ui.city.town import middle_of
from tests.ui.player import open_player, world_of
from tools.pictures.playing import IMAGES, commuter_in_view

OUTPUT = IMAGES / "demo.gif"
MAX_BYTES = 3_000_000
WINDOW = (1120, 630)
MIDDLE = (35, 40)
BRIDGE = (32, 40), (43, 40)
TO_THE_QUAY = (43, 27), (43, 38)  # so that a police car waits in view, facing the bridge
POLICE_CAR, CALL = 1, (37, 40)
LEAD_IN_S = 170  # for the queue to form
SEEDS = range(1, 21)
FRAME_S = 0.1
GLIDE_S = 0.7
ARROW = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def main():
    with open_player(WINDOW) as player:
        for seed in SEEDS:
            take = Take(player, player.watch(rush_hour(seed)))
            take.screen.camera.zoom = 1.0
            take.screen.camera.look_at(*center_of(MIDDLE))
            for scene in (trip, fix, dispatch):
                scene(take)
            if is_at_the_call(world_of(take.screen)) and len(gif := take.gif()) < MAX_BYTES:
                OUTPUT.write_bytes(gif)
                print(f"Seed {seed}: {len(gif):,} bytes.")
                return
    raise SystemExit("With no seed did the police car get through before the film's end.")


def rush_hour(seed):
    game = read_plan(DEFAULT_MAP, seed=seed).start()
    for tile in TO_THE_QUAY:
        game.world.apply(Goto(POLICE_CAR, tile))
        game.step(round(LEAD_IN_S / len(TO_THE_QUAY) / STEP_S))
    return game


def is_at_the_call(world):
    car = world.car(POLICE_CAR)
    return math.dist((car["x"], car["y"]), center_of(CALL)) < TILE_M


def trip(take):
    car = int(commuter_in_view(take.player, take.screen)["id"])
    take.click(lambda: take.screen.state.on_screen(world_of(take.screen).car(car)))
    take.let_go()
    take.film(3)


def fix(take):
    take.click_on("Build")
    take.click_on("Road")
    take.drag(*(middle_of(take.screen, tile) for tile in BRIDGE))
    take.film(1)
    take.click_on("Done")
    take.film(1.5)


def dispatch(take):
    take.click(lambda: middle_of(take.screen, CALL))
    take.film(1)
    take.let_go()
    take.film(10)


class Take:
    """Films the window while it is played with the mouse."""

    def __init__(self, player, screen):
        self.player, self.screen = player, screen
        self.frames, self.pointer = [], None

    def glide(self, aim, moved, seconds=GLIDE_S):
        """`aim` is asked for each frame, since a car drives on meanwhile."""
        start = np.array(self.pointer or self.screen.camera.viewport.center)
        for share in np.linspace(0, 1, round(seconds / FRAME_S)):
            self.pointer = (start + (aim() - start) * (1 - (1 - share) ** 2)).tolist()
            moved(*self.pointer)
            self.film(FRAME_S)

    def click(self, aim):
        self.glide(aim, self.player.move)
        self.player.click(*aim())

    def click_on(self, name):
        self.click(lambda: self.player.find(name).center)

    def drag(self, start, end):
        def send(event, place, *rest):
            self.player.send(event, *self.player.in_window(*place), *rest, MOUSE_BUTTON_LEFT, 0)

        self.glide(lambda: start, self.player.move)
        send("on_mouse_press", start)
        self.glide(lambda: end, lambda *place: send("on_mouse_drag", place, 0, 0), 2 * GLIDE_S)
        send("on_mouse_release", end)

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
