"""Makes the pictures of docs/dispatch.md: python -m tools.pictures.dispatch"""

import os
import tempfile

import roadsim
from tests.games.dispatch.strategies import CLICK_EVERY_S, Tactician
from tests.ui.player import open_player
from tools.pictures.playing import save


def main():
    with tempfile.TemporaryDirectory() as scores, open_player() as player:
        os.environ["ROADSIM_DATA"] = scores
        world = roadsim.World(
            roadsim.load_map("islands"), mode="dispatch", police=4, difficulty="hard"
        )
        click = Tactician(world)
        player.watch(world._game)

        def play_until(condition):
            while world.on_shift and not condition():
                click(world)
                for _ in range(round(CLICK_EVERY_S / 0.25)):
                    player.send("on_update", 0.25)

        def is_busy():
            doing = [world.describe(unit.id) for unit in world.police]
            is_fleeing = any(call.kind == "getaway" and call.suspect for call in world.calls)
            return is_fleeing and "blocking the street" in doing and len(world.calls) >= 4

        play_until(is_busy)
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
