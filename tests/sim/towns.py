"""Tiny maps for the traffic tests."""

import random
from contextlib import suppress

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import ACROSS, COMPASS, UPRIGHT
from roadsim.mapfile.reader import parse_city


def drawn(*rows):
    return "\n".join(rows)


def cross(arm=5):
    """One crossroads at (arm, arm), with a dead end on each arm."""
    side = ["g" * arm + "|"] * arm
    return drawn(*side, "-" * arm + "+" + "-" * arm, *side)


def loop(width, height=4):
    street = "+" + "-" * (width - 2) + "+"
    return drawn(street, *["|" + "1" * (width - 2) + "|"] * (height - 2), street)


def ladder(block=8):
    """Two blocks side by side on each of two rows, so that every street has a way round."""
    street = "+" + ("-" * block + "+") * 2
    between = street.replace("-", "1").replace("+", "|")
    return drawn(street, between, between, street, between, between, street)


def random_city(seed):
    """Scattered road tiles, or overlapping rectangles with gaps: knots, stubs and islands."""
    dice = random.Random(seed)
    width, height = dice.randint(5, 16), dice.randint(4, 12)
    grid = [[dice.choice("12tg") for _ in range(width)] for _ in range(height)]
    if seed % 3 == 0:
        share = dice.uniform(0.5, 0.85)
        grid = [["+" if dice.random() < share else tile for tile in row] for row in grid]
    else:
        for _ in range(dice.randint(2, 6)):
            left, right = sorted(dice.sample(range(width), 2))
            top, bottom = sorted(dice.sample(range(height), 2))
            for y in range(top, bottom + 1):
                for x in range(left, right + 1):
                    on_edge = x in (left, right) or y in (top, bottom)
                    if on_edge and (seed % 3 == 1 or dice.random() < 0.9):
                        grid[y][x] = "+"
    return parse_city(drawn(*map("".join, grid)))


def real_town(seed):
    return parse_city(real_town_text(seed))


def real_town_text(seed):
    """Overlapping blocks, with whatever rings, flyovers, diagonals, arrows and signs will fit."""
    dice = random.Random(seed)
    width, height = dice.randint(10, 20), dice.randint(9, 15)
    grid = {(x, y): dice.choice("12t~g") for x in range(width) for y in range(height)}
    for _ in range(dice.randint(2, 5)):
        left, top = dice.randint(1, width - 5), dice.randint(1, height - 5)
        right, bottom = dice.randint(left + 2, width - 2), dice.randint(top + 2, height - 2)
        for x in range(left, right + 1):
            grid[x, top] = grid[x, bottom] = "+"
        for y in range(top, bottom + 1):
            grid[left, y] = grid[right, y] = "+"
    settings = ["drive: left"] * (seed % 4 == 0)

    def text(changes=(), more=()):
        changed = grid | dict(changes)
        rows = ("".join(changed[x, y] for x in range(width)) for y in range(height))
        return drawn(*settings, *more, "", *rows)

    city = parse_city(text())
    for _ in range(40):
        x, y = tile = dice.choice([tile for tile in grid if city.is_road(tile)])
        arms, changes, more = int(city.arms[y, x]), {}, []
        if dice.random() < 0.2:  # a stair of diagonals from here
            step = dice.choice((-1, 1))
            for n in range(dice.randint(1, 5)):
                changes |= {(x + step * (n + k), y + 1 + n): "\\/"[step < 0] for k in (0, 1)}
            changes[x + step * (n + 1), y + 2 + n] = "+"
        elif arms in (ACROSS, UPRIGHT):
            changes[tile] = dice.choice("<>-" if arms == ACROSS else "^v|")
            if dice.random() < 0.1:
                more = [f"street {x},{y}: " + dice.choice(("20 km/h", "80 km/h", "closed"))]
        elif arms.bit_count() == 2:
            changes[tile] = "/" if arms in (3, 12) else "\\"
        elif dice.random() < 0.6:
            changes[tile] = "x" if arms == 15 and dice.random() < 0.7 else "o"
        else:
            signs = ("lights", "lights 12 9 offset 4", "stop", "main east-west", "main north-south")
            more = [f"junction {x},{y}: {dice.choice(signs)}"]
        try:
            tried = parse_city(text(changes, more)) if changes.keys() <= grid.keys() else city
        except RoadsimError:
            continue
        if tried is not city and tried.reach.is_home.mean() > 0.4:
            city = tried
            grid |= changes
            settings += more
    return text()


LANES = (
    *(
        "1",
        "2",
        "3",
        "any | bus",
        "bus | any",
        "any | any | bus",
        "straight right",
        "left straight",
    ),
    *(
        "left | straight right",
        "left straight | right",
        "left | right",
        "left | left straight right",
    ),
    *("left | straight | right", "left | left | right"),
)
STAGES = "east-west left, east-west, north-south", "east 9, west 9, north-south 12"


def cut_off(city):
    """The number of open runs outside its largest district."""
    reach = city.reach
    return city.is_open.sum() - np.bincount(reach.district[reach.has_way_back], minlength=1).max()


def engineered(text, seed, tries=30, slack=0):
    """A town with as many lanes, bans, stages and barriers as fit it and cut off so few runs."""
    dice, city = random.Random(seed), parse_city(text)
    roads = [(x, y) for y in range(city.height) for x in range(city.width) if city.is_road((x, y))]
    most = cut_off(city) + slack
    for _ in range(tries):
        x, y = tile = dice.choice(roads)
        if city.roads.arm_count(tile) > 2:
            line = f"junction {x},{y}: lights {dice.choice(STAGES)}"
        elif dice.random() < 0.12:
            line = f"barrier {x},{y}: {dice.choice(('bollards', 'bus gate'))}"
        else:
            heading = COMPASS[dice.choice(city.roads.ways_from(tile))]
            line = f"lanes {x},{y} {heading}: {dice.choice(LANES)}"
        with suppress(RoadsimError):
            if cut_off(parse_city(f"{line}\n{text}")) <= most:
                text = f"{line}\n{text}"
    return text
