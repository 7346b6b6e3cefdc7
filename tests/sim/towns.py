"""Tiny maps for the traffic tests."""

import random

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
