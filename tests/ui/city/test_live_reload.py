import itertools
import os
import shutil

import numpy as np
import pytest
from arcade import key

from roadsim.art.color.colors import BUNDLED_PALETTE, bundled_palette
from roadsim.art.color.ramps import RED
from roadsim.base import assets
from roadsim.city.grid import center_of
from roadsim.runtime.plan import read_plan
from roadsim.ui.kit import theme
from roadsim.ui.kit.options import Options
from tests.art.pcx_files import write_pcx
from tests.art.scenes import CROSSROADS
from tests.ui.city.town import TOWN, a_civilian, point_of, point_on, targets
from tests.ui.player import world_of

POND = (5, 3)
FLOODED = TOWN.replace("g║1ggggg1║2", "g║1~~~~~1║2")


def color_at(player, screen, tile):
    x, y = screen.camera.to_screen(*center_of(tile))
    patch = player.screenshot().crop((x - 10, y - 10, x + 10, y + 10))
    return ("red", "green", "blue")[np.asarray(patch).mean(axis=(0, 1)).argmax()]


def save_in_place(path, text):
    path.write_text(text, encoding="utf-8")


def save_by_rename(path, text):
    draft = path.with_suffix(".tmp")
    draft.write_text(text, encoding="utf-8")
    os.replace(draft, path)


@pytest.mark.parametrize("save", [save_in_place, save_by_rename])
def test_a_saved_map_shows_within_a_second_with_view_and_cars_kept(player, screen, town_file, save):
    player.wait(2)
    player.press(key.SPACE)
    view, cars = screen.camera.visible_m, np.sort(world_of(screen).cars[["id", "x", "y"]])
    assert color_at(player, screen, POND) == "green"
    save(town_file, FLOODED)
    player.wait(0.6)
    assert color_at(player, screen, POND) == "blue"
    assert screen.camera.visible_m == view
    assert np.sort(world_of(screen).cars[["id", "x", "y"]]).tolist() == cars.tolist()


@pytest.mark.parametrize(
    "line", ["lanes 5,5 east: any | bus", "barrier 12,5: bus gate", "zone 0,4 to 9,6: 30 km/h"]
)
def test_a_saved_line_alone_is_painted_at_once(player, open_city, town_file, line):
    def red_pixels():
        _, y = screen.camera.to_screen(*center_of((8, 5)))
        red, green, _ = np.asarray(player.screenshot().convert("RGB"), int)[round(y) - 40 :][:80].T
        return (red > 2 * green).sum()

    save_in_place(town_file, f"cars: 0\npolice: 0\nlights: off\n\n{CROSSROADS}")
    screen = open_city()
    player.press(key.SPACE)
    before = red_pixels()
    save_in_place(town_file, f"{line}\n{town_file.read_text('utf-8')}")
    player.wait(0.6)
    assert red_pixels() > before + 30


def test_an_order_that_edits_the_map_shows_and_stays_and_leaves_the_file(
    player, open_city, town_file, tmp_path
):
    orders = tmp_path / "flood.orders"
    orders.write_text("1 put 3,3 ~~~~~")
    screen = open_city(orders=orders)
    assert color_at(player, screen, POND) == "green"
    player.wait(3)
    assert color_at(player, screen, POND) == "blue" and not player.sees("Reloaded")
    assert town_file.read_text("utf-8") == TOWN


def test_a_broken_save_shows_its_place_and_the_last_good_city_runs(player, screen, town_file):
    save_in_place(town_file, FLOODED.replace("111P111", "111?111"))
    steps, rows = world_of(screen).steps, world_of(screen).city.rows
    player.wait(10)
    assert player.sees("town.map:12:6")
    assert world_of(screen).steps > steps + 150
    assert world_of(screen).city.rows == rows
    save_in_place(town_file, FLOODED)
    player.wait(0.6)
    assert not player.sees("town.map:12:6")
    assert color_at(player, screen, POND) == "blue"


def test_a_map_that_vanishes_is_picked_up_when_it_returns(player, screen, town_file):
    town_file.unlink()
    player.wait(0.6)
    assert player.sees("no such map")
    save_in_place(town_file, FLOODED)
    player.wait(0.6)
    assert color_at(player, screen, POND) == "blue"


@pytest.mark.parametrize("overlay", [key.B, key.C])
def test_the_map_may_shrink_under_orders_and_overlays(player, screen, town_file, overlay):
    player.press(overlay)
    player.press(key.E)
    player.click(*point_of(screen, (20, 18)))
    player.wait(1)
    save_in_place(town_file, "╔═╗\n╚═╝═\n")
    player.wait(1)
    assert screen.camera.city_rect.overlap(screen.camera.viewport).w > 100
    assert player.sees("Line 2, column 4"), "the new map's warning"


def test_reloading_goes_on_after_a_quick_load(player, screen, town_file):
    player.press(key.F5)
    player.press(key.F9)
    save_in_place(town_file, FLOODED)
    player.wait(0.6)
    assert color_at(player, player.window.top, POND) == "blue"


def open_with(player, town_file, **art):
    player.window.options = Options(**art)
    return player.open(read_plan(town_file))


def test_a_map_shows_its_warnings_as_it_opens(player, town_file):
    save_in_place(town_file, "╔═╗\n╚═╝═\n")
    open_with(player, town_file)
    assert player.sees("Line 2, column 4")


def test_a_saved_palette_recolors_the_city_and_a_broken_one_does_not(player, town_file, tmp_path):
    palette = tmp_path / "own.pal"
    shutil.copy(BUNDLED_PALETTE, palette)
    screen = open_with(player, town_file, palette=palette)
    palette.write_bytes(b"JASC-PAL\n0100\n256\nnonsense")
    player.wait(0.6)
    assert player.sees("own.pal")
    assert color_at(player, screen, POND) == "green"
    palette.write_bytes(bundled_palette()[:, [1, 0, 2]].tobytes())
    player.wait(0.6)
    assert color_at(player, screen, POND) == "red"
    assert not player.sees("Not reloaded")


def test_a_tile_added_to_the_folder_is_drawn(player, town_file, tmp_path):
    folder = tmp_path / "tiles"
    folder.mkdir()
    shutil.copy(assets.TILES / "map.lst", folder)
    screen = open_with(player, town_file, tiles=folder)
    write_pcx(folder / "lava.pcx", np.full((40, 40), RED[3], np.uint8), bundled_palette())
    (folder / "map.lst").write_text("g lava.pcx 0\n")
    player.wait(0.6)
    assert color_at(player, screen, POND) == "red"


def test_a_palette_named_in_the_map_takes_effect(player, screen, town_file):
    (town_file.parent / "mars.pal").write_bytes(bundled_palette()[:, [1, 0, 2]].tobytes())
    save_in_place(town_file, TOWN.replace("police: 3", "police: 3\npalette: mars.pal"))
    player.wait(0.6)
    assert color_at(player, screen, POND) == "red"


def with_stubs(text):
    """Twelve roads that join nothing, each of which earns a warning."""
    return text.replace("g║" + "g" * 23, "g║" + "g-" * 11 + "g", 1).replace("2ggggg2", "2gg-gg2", 1)


def test_an_error_comes_before_any_number_of_warnings_and_marks_its_tile(player, screen, town_file):
    player.press(key.SPACE)
    save_in_place(town_file, with_stubs(TOWN).replace("g╚═══", "g╚═?═"))
    player.wait(0.6)
    problems = [text for text in player.texts() if text.startswith("town.map:")]
    assert problems[0].startswith("town.map:25:4") and "warning" in problems[1]
    assert player.sees("more, which roadsim check lists")
    for number, tile, color in ((1, (3, 18), theme.DANGER), (2, (13, 3), theme.ACCENT)):
        player.click_on(f"Problem {number}")
        player.wait(1)
        assert screen.camera.viewport.contains(*screen.camera.to_screen(*center_of(tile)))
        screen.camera.look_at(center_of(tile)[0], center_of(tile)[1] - 20)
        x, y = screen.camera.to_screen(tile[0] * 12 + 6, tile[1] * 12 + 12)
        assert player.screenshot().getpixel((round(x), round(y) - 1)) == color[:3]


@pytest.mark.parametrize("size", [(960, 600), (1280, 720)])
@pytest.mark.parametrize("mode", ["sandbox", "dispatch"])
def test_messages_never_pile_up(player, open_city, town_file, monkeypatch, size, mode):
    player.resize(*size)
    screen = open_city(mode=mode)
    player.click(*point_on(screen, a_civilian(screen)))
    save_in_place(town_file, with_stubs(TOWN).replace("111P111", "1?1?1?1"))
    player.wait(0.6)
    for symbol in (key.SPACE, key.BRACKETRIGHT, key.N, key.KEY_9, key.F5):
        player.press(symbol)
    player.window.notify("A long notice. " * 30)
    player.leave()
    canvas, view, grounds = player.window.surface, screen.camera.viewport, []
    box = canvas.box

    def noting(rect, color, *rest, **options):
        is_ground = color[:3] in (theme.INK[:3], theme.PANEL[:3]) and color[3] > 200
        if is_ground and not options and rect.w > 60 and rect.h > 24 and view.contains(*rect[:2]):
            grounds.append(rect)
        box(rect, color, *rest, **options)

    monkeypatch.setattr(canvas, "box", noting)
    assert player.sees("Not reloaded") and player.sees("A long notice") and player.sees("to nuke")
    grounds = set(grounds)
    assert len(grounds) >= 5
    for one, other in itertools.combinations(grounds, 2):
        assert one.overlap(other).w * one.overlap(other).h == 0, (one, other)


def shifted(east, south):
    head, grid = TOWN.split("\n\n")
    rows = ["g" * east + row[max(0, -east) :] for row in grid.splitlines()[max(0, -south) :]]
    return "\n".join([head, "", *["g" * len(rows[0])] * south, *rows, ""])


@pytest.mark.parametrize(("east", "south"), [(0, 1), (1, 0), (3, 2), (0, -1), (-1, -1)])
def test_cars_buildings_and_the_view_follow_a_shifted_grid(
    player, open_city, town_file, east, south
):
    def picture():
        player.window.time_s = now_s  # water ripples by this clock
        player.window.notices.clear()
        return np.asarray(player.screenshot().crop((0, 50, 1000, 600))).astype(int)

    screen = open_city(cars=60)
    player.click(*point_of(screen, (20, 18)))
    player.leave()
    player.wait(3)
    player.press(key.SPACE)
    screen.camera.look_at(*center_of((13, 7)))
    now_s = player.window.time_s
    before, cars = picture(), np.sort(world_of(screen).cars[["id", "x", "y"]])
    save_in_place(town_file, shifted(east, south))
    player.wait(0.6)
    now = np.sort(world_of(screen).cars[["id", "x", "y"]])
    assert now["id"].tolist() == cars["id"].tolist()
    assert now["x"] - cars["x"] == pytest.approx(12 * east)
    assert now["y"] - cars["y"] == pytest.approx(12 * south)
    assert list(targets(screen).values()) == [((20 + east, 18 + south),)]
    assert (abs(picture() - before).max(axis=2) > 30).mean() < 0.005
