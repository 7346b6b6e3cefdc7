from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from roadsim.art.picture import Easel, picture
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.tileset import load_tileset
from roadsim.mapfile.reader import load_city
from roadsim.sim.frame import Frame
from roadsim.ui.kit import lettering, theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.screen import Screen
from tests.art.scenes import FLYOVER, sedans


def drawn(player, draw):
    screen = Screen(player.window)
    screen.draw = draw
    player.window.show(screen)
    return np.asarray(player.screenshot()).astype(int)


def covered(pixels):
    return (pixels[..., 0] - theme.BACKDROP[0]).sum() / (255 - theme.BACKDROP[0])


@pytest.mark.parametrize(
    ("shape", "arguments", "area"),
    [
        ("box", [Rect(10, 20, 100, 50)], 5000),
        ("circle", [200, 200, 40], np.pi * 1600),
        ("polygon", [[(100, 100), (300, 100), (100, 200)]], 10_000),
        ("polygon", [[(100, 200), (300, 100), (100, 100), (100, 100)]], 10_000),
        ("polygon", [[(100, 100), (200, 200), (300, 300)]], 0),
    ],
)
def test_shapes_cover_their_area(player, shape, arguments, area):
    pixels = drawn(player, lambda canvas: getattr(canvas, shape)(*arguments, theme.WHITE))
    assert covered(pixels) == pytest.approx(area, rel=0.01)


def test_text_is_unharmed_when_the_sheet_fills_in_mid_frame(player):
    def hello(canvas):
        canvas.text("Hello", 20, 20)

    def crowded(canvas):
        hello(canvas)
        font = theme.BOLD.sized(lettering.SHEET_PX / 4)
        for number in range(20):
            canvas.text(f"W{number}", 0, 2000, font)

    assert (drawn(player, hello) == drawn(player, crowded)).all()


@pytest.mark.parametrize("text", ["W" * 5000, "a\0b\x1b[31m\n\ud800" * 40, "<b>市</b> " * 40])
def test_any_text_stays_within_its_width(player, text):
    pixels = drawn(player, lambda canvas: canvas.text(text, 100, 100, width=200))
    assert covered(pixels[85:115, 99:302]) == covered(pixels) > 0


@pytest.fixture(scope="module")
def classic():
    return load_city("classic"), load_tileset()


def map_drawn(player, classic, zoom, fog=None):
    city, art = classic
    view, camera = MapView(player.window, city, art), Camera(city)
    view.set_fog(fog)
    player.window.time_s = 0.0
    side = round(640 * min(zoom, 1))
    camera.viewport, camera.zoom = Rect(0, 0, side, side), zoom
    camera.x = camera.y = side / 2 / camera.points_per_m
    return drawn(player, lambda canvas: view.draw(canvas, camera))[:side, :side]


def test_the_window_draws_the_ground_pixel_for_pixel_as_render_does(player, classic):
    expected = picture(classic[0], area=(0, 0, 16, 16), zoom=1, tileset=classic[1])
    assert (map_drawn(player, classic, 1) == np.asarray(expected)).all()


def test_zoomed_out_the_ground_is_averaged_and_not_sampled(player, classic):
    whole = picture(classic[0], area=(0, 0, 16, 16), zoom=1, tileset=classic[1])
    expected = np.asarray(whole.resize((160, 160), Image.Resampling.BOX))
    assert abs(map_drawn(player, classic, 0.25) - expected).mean() < 2


def test_the_window_hides_and_shades_cars_under_a_flyover_as_render_does(player, classic):
    cars = sedans(
        *({"x": x, "y": 32, "underneath": True} for x in (23, 30, 38)), {"x": 32, "y": 27}
    )
    frame, art = Frame(FLYOVER, cars=cars), classic[1]
    view, camera = MapView(player.window, FLYOVER, art), Camera(FLYOVER)
    camera.viewport, camera.zoom = Rect(0, 0, 400, 400), 2
    camera.x = camera.y = 30
    sprites = Scene(art.sprites).instances(frame, camera.visible_m, camera.points_per_m)

    def draw(canvas):
        view.draw(canvas, camera)
        view.draw_under_decks(canvas, camera, sprites.lower)
        view.draw_sprites(canvas, camera, sprites.upper)

    expected = Easel(FLYOVER, art, zoom=2).draw(SimpleNamespace(time_s=0.0, frame=frame))
    assert (abs(drawn(player, draw)[:400, :400] - expected) > 50).any(axis=-1).sum() < 30


def test_fog_hides_whole_tiles(player, classic):
    fog = np.ones(classic[0].tiles.shape, bool)
    fog[2, 3] = False
    seen = np.argwhere((map_drawn(player, classic, 1, fog) != theme.BACKDROP[:3]).any(axis=2))
    assert {(y // 40, x // 40) for y, x in seen.tolist()} == {(2, 3)}
