"""Makes the pictures of docs/art.md: python -m tools.pictures.art"""

from pathlib import Path

import numpy as np
from PIL import Image

from roadsim import load_map
from roadsim.art.color import ramps
from roadsim.art.color.colors import bundled_palette, paint_row
from roadsim.art.picture import Easel, picture, sprite_picture
from roadsim.art.tiles.tileset import load_tileset
from roadsim.city.grid import tile_at
from roadsim.mapfile.reader import parse_city
from roadsim.sim.orders import Nuke
from roadsim.sim.vehicles import MODELS
from roadsim.sim.world import Simulation

IMAGES = Path(__file__).parents[2] / "docs" / "images"
CORNER = """
    ╔═════╦════╗~~~
    ║ttt11║2222║~~~
    ║tt111║2222║~~~
    ║11111║P222║~~~
    ╠═════╬════╣~~~
    ║11111║2222║~~~
    ║tg1t1║22ggggg~
    ╚═════╝gtgg~~~~
"""
STREETS = r"""
    street 3,14: 100 km/h
    street 3,16: 100 km/h

    ......||.......|..........
    .33344v^22443tt|t5555tt...
    .33344||22433t...5555t.tt.
    ---<--++--<-+--o----\.111.
    --->--++-->-+....111\\t11.
    .66773||4444|33|1t11t\\.t.
    .66773v^4433+--x------+---
    ~~~~~~||~~~~~..|..~~~.....
    ~~~~~~||~~~~~~~|~~~~~~~~~~
    ~~~~~~||~~~~~~~|~~~~~~~~~~
    ......||.......|.~~~~~~...
    .tt.........t...~~~~~~/---
    t...t..........~/--<--/...
    ........../-----/~~~~/----
    ---<------/...~/-->--/..t.
    ........./-----/~~~~...tt.
    --->-----/...~~~~~~.tttt..
    .............~~~~~........
"""
ASPHALT = tuple(bundled_palette()[ramps.GRAY[5]])


def main():
    makers = {"palettes": palettes, "streets": streets, "sprites": sprites, "ramps": swatches}
    for name, make in (makers | {"nuke": nuke}).items():
        make().save(IMAGES / f"art-{name}.png", optimize=True)


def palettes():
    world = Simulation(parse_city(CORNER), cars=22, police=1, reckless=0)
    world.step(400)
    looks = (("summer", "day"), ("summer", "dusk"), ("summer", "night"), ("winter", "day"))
    views = [
        picture(world, area=(2, 1, 12, 7), daylight=hour, tileset=load_tileset(None, Path(season)))
        for season, hour in looks
    ]
    return Image.fromarray(np.vstack([np.hstack(views[:2]), np.hstack(views[2:])]))


def streets():
    city = parse_city(STREETS)
    views = [picture(city, area=(1, 1, 24, 16), daylight=hour) for hour in ("day", "night")]
    return Image.fromarray(np.vstack(views))


def sprites():
    tileset, sheet = load_tileset(), Image.new("RGB", (960, 300), ASPHALT)

    def show(name, x, y, scale=1, paint=0):
        sprite = sprite_picture(tileset, name, paint_row(paint))
        sprite = sprite.resize(
            (sprite.width * scale, sprite.height * scale), Image.Resampling.NEAREST
        )
        sheet.paste(sprite, (x - sprite.width // 2, y - sprite.height // 2), sprite)

    for place, model in enumerate(MODELS):
        x = 48 + 92 * place + 14 * (model.name == "bus")
        show(model.name, x, 40, scale=2, paint=(0, 0, 1, 5, 0, 4, 6, 0, 0, 0)[place])
    for place in range(9):
        show(f"explosion-{1 + 2 * place:02}", 52 + 106 * place, 240)
    for place, figure in enumerate((0, 1, 4)):
        show(f"person-{figure}", 168 + 312 * place, 152, scale=2, paint=(0, 1, 5)[place])
    for paint in range(13):
        show("sedan", 42 + 73 * paint, 100, scale=2, paint=paint)
    return sheet


def nuke():
    city, tileset = load_map("harbor"), load_tileset()
    world = Simulation(city, police=0, cars=150)
    world.step(60)
    car = world.cars[np.hypot(world.cars["x"] - 280, world.cars["y"] - 160).argmin()]
    x, y = tile_at(car["x"], car["y"])
    easels = [Easel(city, tileset, (x - 3, y - 6, 7, 9), 0.575, hour) for hour in ("day", "night")]
    world.apply(Nuke(int(car["id"])))
    columns = []
    for steps in (2, 7, 19, 22, 40, 90):
        world.step(steps)
        events = world.take_events()
        for easel in easels:
            easel.scene.observe(world.frame, events)
        columns.append(np.vstack([easel.draw(world) for easel in easels]))
    return Image.fromarray(np.hstack(columns))


def swatches():
    grid = Image.fromarray(bundled_palette().reshape(8, 32, 3))
    return grid.resize((32 * 20, 8 * 20), Image.Resampling.NEAREST)


if __name__ == "__main__":
    main()
