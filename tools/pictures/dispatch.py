"""Makes the pictures of docs/dispatch.md: python -m tools.pictures.dispatch"""

import os
import tempfile

import roadsim
from tests.games.dispatch.strategies import CLICK_EVERY_S, attend
from tests.ui.player import open_player, world_of
from tools.pictures.playing import save


def main():
    with tempfile.TemporaryDirectory() as scores, open_player() as player:
        os.environ["ROADSIM_DATA"] = scores
        world = roadsim.World(roadsim.load_map("harbor"), mode="dispatch")
        screen = player.watch(world._game)

        def play_until(condition):
            while world.on_shift and not condition():
                attend(world)
                for _ in range(round(CLICK_EVERY_S / 0.25)):
                    player.send("on_update", 0.25)

        def chases():
            return [call for call in world.calls if call.suspect and call.unit]

        play_until(lambda: world.time_s > 120 and len(world.calls) >= 5 and chases())
        suspect = world_of(screen).car(chases()[0].suspect)
        screen.camera.look_at(*screen.camera.filled_at(suspect["x"], suspect["y"]))
        save(player.screenshot(), "dispatch.png")

        play_until(lambda: False)
        player.wait(4)
        player.type("Dispatcher")
        left, top, width, height = player.window.surface.rect.centered(780, 470)
        save(
            player.screenshot().crop((left, top, left + width, top + height)), "dispatch-report.png"
        )


if __name__ == "__main__":
    main()
