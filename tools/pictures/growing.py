"""Makes the picture of docs/growing.md: python -m tools.pictures.growing"""

import os
import tempfile

from arcade import key

from tests.games.grow.players import PLAYERS, Player, new_game
from tests.ui.player import open_player
from tools.pictures.playing import save


def main():
    with tempfile.TemporaryDirectory() as data, open_player() as player:
        os.environ["ROADSIM_DATA"] = data
        game = new_game("river", seed=1)
        Player(game, **PLAYERS["Planner"]).play(until_s=1035)
        player.watch(game)
        player.press(key.SPACE)
        player.wait(0.5)
        save(player.screenshot(), "growing.png")


if __name__ == "__main__":
    main()
