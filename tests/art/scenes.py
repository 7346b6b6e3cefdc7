"""Traffic that is posed rather than simulated."""

from itertools import pairwise

from roadsim.compiled.records import new_rows
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Car

FLYOVER = parse_city("..|..\n..|..\n--x--\n..|..\n..|..")
CROSSROADS = "\n".join(["." * 14 + "|"] * 5 + ["-" * 14 + "+------"] + ["." * 14 + "|"] * 5)


def posed(record, *each):
    rows = new_rows(record, len(each))[:]
    for number, fields in enumerate(each):
        for name, value in fields.items():
            rows[name][number] = value
    return rows


def sedans(*cars):
    usual = {"model": 2, "length": 4.4, "width": 1.8, "presence": 1}
    return posed(Car, *(usual | {"last_x": car["x"], "last_y": car["y"]} | car for car in cars))


def slope(rise, ground=".", side_streets=False):
    """A map's grid, with a road that is level on row 4, falls for 24 tiles, and is level again."""
    levels = [4 + int(rise * min(max(x - 6, 0), 24)) for x in range(37)]
    rows = [[ground[(x + y) % len(ground)] for x in range(36)] for y in range(levels[-1] + 5)]
    for x, (y, next_y) in enumerate(pairwise(levels)):
        rows[y][x] = rows[next_y][x] = "-" if y == next_y else "\\"
    for x in (12, 17, 22) if side_streets else ():
        for up, character in enumerate("+|||"):
            rows[levels[x] - up][x] = character
    return "\n".join(map("".join, rows))
