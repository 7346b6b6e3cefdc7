"""Makes the README's GIF by playing the real window: python -m tools.pictures.demo

It watches the town of demo.map, builds a second bridge, compares, and sends a police car.
"""

from pathlib import Path

import numpy as np
from arcade import MOUSE_BUTTON_LEFT, key
from PIL import ImageDraw

from roadsim.art.movie import gif_bytes
from roadsim.city.grid import center_of
from roadsim.runtime.plan import read_plan
from tests.ui.city.town import middle_of
from tests.ui.player import open_player
from tools.pictures.playing import IMAGES

TOWN = Path(__file__).with_suffix(".map")
SEED = 20  # with two buses in the first frame
WINDOW = (1120, 630)
BRIDGE = (6, 4), (17, 2)
CALL = (10, 3)
LEAD_IN_S = 12  # until the hint for newcomers has gone
FRAME_S = 0.1
GLIDE_S = 0.5
ARROW = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])


def main():
    with open_player(WINDOW) as player:
        take = Take(player, player.watch(read_plan(TOWN, seed=SEED).start()))
        player.wait(LEAD_IN_S, dt_s=0.25)
        take.look_at((15, 7), zoom=2)
        take.film(4)
        take.look_at((11, 6), zoom=1.25)
        build(take)
        dispatch(take)
        (IMAGES / "demo.gif").write_bytes(take.gif())


def build(take):
    take.click_on("Build")
    take.click_on("Road")
    take.drag(*(middle_of(take.screen, tile) for tile in BRIDGE))
    take.film(0.5)
    take.click_on("Compare")
    take.let_go()
    take.film(3)
    take.click_on("Done")


def dispatch(take):
    take.click(middle_of(take.screen, CALL))
    take.film(0.5)
    take.let_go()
    take.player.press(key.BRACKETRIGHT)  # twice as fast
    take.film(6)


class Take:
    """Films the window while it is played with the mouse."""

    def __init__(self, player, screen):
        self.player, self.screen = player, screen
        self.frames, self.pointer = [], None

    def look_at(self, tile, zoom):
        self.screen.camera.zoom = zoom
        self.screen.camera.look_at(*center_of(tile))

    def glide(self, aim, moved, seconds=GLIDE_S):
        start = np.array(self.pointer or self.screen.camera.viewport.center)
        for share in np.linspace(0, 1, round(seconds / FRAME_S)):
            self.pointer = (start + (aim - start) * (1 - (1 - share) ** 2)).tolist()
            moved(*self.pointer)
            self.film(FRAME_S)

    def click(self, aim):
        self.glide(aim, self.player.move)
        self.player.click(*aim)

    def click_on(self, name):
        self.click(self.player.find(name).center)

    def drag(self, start, end):
        def send(event, place, *rest):
            self.player.send(event, *self.player.in_window(*place), *rest, MOUSE_BUTTON_LEFT, 0)

        self.glide(start, self.player.move)
        send("on_mouse_press", start)
        self.glide(end, lambda *place: send("on_mouse_drag", place, 0, 0), 2 * GLIDE_S)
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
