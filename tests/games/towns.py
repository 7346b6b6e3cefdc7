"""Small cities and games for the tests of games."""

from roadsim.games.setup import Setup
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.game import Game

TOWN = """\
name: Testville

╔═════╦═════╦═════╗
║11111║2222P║11t11║
║11g11║22222║11111║
║11111║22222║11111║
╠═════╬═════╬═════╣
║11111║ttggt║22111║
║11g11║tg~gt║22111║
║11111║ttggt║11111║
╚═════╩═════╩═════╝
"""
WITH_ISLAND = TOWN + "~~~~~~~~~~~~~~~~~~~\n╔═══╗\n║111║\n╚═══╝\n"
BUS_TOWN = """\
reckless: 0
trips: 400 an hour
walks 4,2 to 55,2: 240 an hour
crossing 12,1: zebra
bus 7: 2,1 6,1 28,1 53,1 57,1 every 1 min

g111gg111gg111gg111gg22gg22gg22gg22gg22gg44ggg44ggg44ggg44gg
+-------------------+------------------+-------------------+
|1113ggggggggggggggg|ggggggg4444ggggggg|ggggggggggggggg4222|
|ttttttttttttttttttt|gggggggggggggggggg|ttttttttttttttttttt|
+-------------------+------------------+-------------------+
"""
ON_THE_ISLAND = (2, 10)
FAR_CORNER = (1, 8)


def town(text=TOWN):
    return parse_city(text)


def new_game(text=TOWN, **setup):
    return Game.new(town(text), Setup(**{"cars": 20, "reckless": 0, **setup}))


def new_shift(text=TOWN, **setup):
    return new_game(text, mode="dispatch", **setup)


def run_until(game, condition, seconds):
    for _ in range(round(seconds * 4)):
        if condition():
            return
        game.step(5)
    assert condition(), f"still not so after {seconds} s"
