"""Buildings of one, two and four tiles, cut into the parts that map.lst names."""

from collections.abc import Callable, Iterator

from tiles.painter.canvas import TILE, Canvas

PARTS = {
    "one": {"": (0, 0)},
    "wide": {"w": (0, 0), "e": (1, 0)},
    "deep": {"n": (0, 0), "s": (0, 1)},
    "block": {"nw": (0, 0), "ne": (1, 0), "sw": (0, 1), "se": (1, 1)},
}


def plots(
    name: str, shape: str, variants: int, build: Callable[[Canvas, int], None]
) -> Iterator[Canvas]:
    parts = PARTS[shape]
    columns, rows = (1 + max(places) for places in zip(*parts.values(), strict=True))
    for number in range(1, variants + 1):
        c = Canvas(f"{name}-{number}", columns * TILE, rows * TILE)
        build(c, number)
        for part, (x, y) in parts.items():
            stem = f"{name}-{part}" if part else name
            yield c.cut(f"{stem}-{number:02}", x * TILE, y * TILE)
