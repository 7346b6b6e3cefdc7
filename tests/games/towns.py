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
