"""Random cities for property tests."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from roadsim.city.grid import CROSSROADS, SQUARE
from roadsim.city.joining import join_roads
from roadsim.mapfile.city_map import CityMap

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)

EVERY_STREET = r"""
street A: Mill Lane, 30 km/h
junction B: lights 20 30 offset 5

.................
+->----o----+---+
|34567.|....|...|
^......|...//...v
B--A---x---/....|
|......|........|
+------+---<----+
"""


@st.composite
def cities(draw):
    shape = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    codes = rng.integers(SQUARE + 1, size=shape, dtype=np.uint8)
    codes[rng.random(shape) < draw(st.sampled_from([0, 0.4, 0.8]))] = CROSSROADS
    return CityMap(join_roads(codes))


@st.composite
def sketches(draw):
    """Map text with the characters of real streets all over it. Much of it has mistakes."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    characters = draw(
        st.sampled_from(["+++//\\\\g", "++++-|>v1", "+" * 30 + "x", "+-|g" * 9 + "o"])
    )
    rows = rng.choice(list(characters), (draw(st.integers(1, 6)), draw(st.integers(1, 6))))
    return "\n".join(["g" * 8, *(f"g{''.join(row)}" for row in rows), "g"])


def blocks(typed=()):
    """Four blocks of homes and offices, whose streets cross at 20,10."""
    rows = [list("|" + "1" * 19 + "|" + "2" * 19 + "|") for _ in range(21)]
    rows[::10] = (list("+" + "-" * 19 + "+" + "-" * 19 + "+") for _ in range(3))
    for (x, y), character in dict(typed).items():
        rows[y][x] = character
    return "\n".join(map("".join, rows))


def limit_kmh(city, tile, heading):
    return round(3.6 * float(city.limits_mps[city.streets.runs_at(*tile, heading)]))


ENGINEERED = """\
street 10,10: "Mill; Lane", 40
street 20,5: High Street
street 10,0: Top Road
street "Mill; Lane" west: 30
lanes "Mill; Lane" east: any | bus
lanes "Mill; Lane" at "High Street" east: left | straight right
lanes 30,10 east: 1
lanes 30,0: 3
junction 20,10: stop
junction "High Street" at "Mill; Lane": lights east left, east-west, north-south
barrier "High Street": bus gate
barrier 10,20: bollards
zone 22,12 to 40,20: 30
trips "Top Road" to "Mill; Lane": 50
walks "Top Road" to 3,3: 50
crossing "Top Road": zebra
crossing 25,10: lights
bus 7: 3,10 "High Street" 30,20 25,10 every 5 min to 1 h
bus A: 0,5 "Top Road" every 90 s
""" + blocks({(25, 0): ">"})


def _any_tile(dice, where):
    return "{1},{0}".format(*dice.choice(np.argwhere(where).tolist() or [(0, 0)]))


def any_line(dice, city):
    """About a place on its roads. Many do not fit there, and some only delete."""
    y, x = dice.choice(roads := np.argwhere(city.arms).tolist() or [(0, 0)])
    names = sorted({f'"{each.name}"'.replace(";", ",") for each in city.settings.streets})
    one, other = (dice.choice(names or ['"Nowhere"']) for _ in range(2))
    place = dice.choice([f"{x},{y}"] * 3 + [one, f"{one} at {other}"])
    heading = dice.choice(["", " east", " south", " west", " north"])
    uses = ["any", "bus", "left", "straight", "right", "left straight", "straight right"]
    lanes = dice.choice(["1", "2", "3", " | ".join(dice.choices(uses, k=dice.randint(1, 3)))])
    stops = " ".join(f"{x},{y}" for y, x in dice.choices(roads, k=dice.randint(1, 3)))
    forks, end = (_any_tile(dice, np.bitwise_count(city.arms) == arms) for arms in (3, 1))
    groups = ["east", "west", "east-west", "north-south", "east left", "north + south left", "walk"]
    seconds = dice.choice(["", " 2", " 15"])
    stages = ", ".join(group + seconds for group in dice.sample(groups, dice.randint(2, 7)))
    controls = ["stop", "lights east, west, north-south", f"lights {stages}", "over east-west"]
    head, value = dice.choice(
        [
            *[(f"lanes {place}{heading}", lanes)] * 4,
            (f"barrier {place}", dice.choice(["bollards", "bus gate"])),
            (f"crossing {place}", dice.choice(["zebra", "lights"])),
            (f"bus {dice.choice('7aB')}", f"{place} {stops} every {dice.randint(1, 9)} min"),
            (f"zone {place} to {dice.randrange(city.width)},0", dice.choice(["20", "30"])),
            (f"street {place}{heading}", dice.choice(["20", "70", "closed", "Top Road"])),
            (f"junction {place}", dice.choice(controls)),
            (f"junction {forks}", f"lights {stages}"),
            (f"gateway {end}", f"{dice.choice([0, 60, 900])} an hour"),
        ]
    )
    return f"{head}: {value if dice.random() < 0.85 else ''}"
