"""What the window adds to a slanting road follows its line."""

import numpy as np
import pytest
from arcade import key

from tests.art.scenes import slope


@pytest.fixture
def screen(open_city, town_file):
    town_file.write_text(f"cars: 0\nstreet 2,4: Long Hill\n\n{slope(0.4)}", encoding="utf-8")
    screen = open_city()
    screen.camera.zoom = 1
    screen.camera.look_at(*screen.city.middle_of((19, 9)))
    return screen


def off_their_tiles(city):
    """Eased tiles in view, each with a point of its road that lies on no road's character."""
    for cell, (middle, ports, facings) in zip(
        city.alignment.cells.tolist(), zip(*city.alignment.eased, strict=True), strict=True
    ):
        across = 1j * facings[abs(ports - middle).argmax()]
        for at in (middle + 5.3 * across, middle - 5.3 * across):
            if 12 < cell % city.width < 26 and not city.is_road(
                (int(at.real // 12), int(at.imag // 12))
            ):
                yield (cell % city.width, cell // city.width), (at.real, at.imag)


def test_its_name_is_written_and_the_pointer_finds_its_tiles(player, screen):
    assert player.sees("Long Hill")
    (x, y), place_m = next(off_their_tiles(screen.city))
    player.click(*screen.camera.to_screen(*place_m))
    player.wait(0.2)
    assert any(text.startswith(f"Long Hill  ·  Tile {x},{y} ") for text in player.texts())


def test_the_distance_field_covers_the_road_where_it_lies(player, screen):
    player.click(*screen.camera.to_screen(*screen.city.middle_of((19, 9))))
    player.press(key.B)
    player.wait(3)
    pixels = np.asarray(player.screenshot(), int)
    places = [screen.camera.to_screen(*at) for _, at in off_their_tiles(screen.city)]
    red, _, blue = np.array([pixels[int(y), int(x)] for x, y in places]).T
    assert len(places) > 3 and (blue > red + 25).mean() > 0.8
