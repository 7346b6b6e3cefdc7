"""Pages that play a run, in a real browser."""

import base64
import io
import re
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from scipy.ndimage import binary_opening

from roadsim import RoadsimError, World, compare, parse_map
from roadsim.art.picture import Easel
from roadsim.art.replay import backdrop, clips, reel
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.tileset import tileset_for
from roadsim.runtime.plan import read_plan
from tests.cli.runner import roadsim

HOSTILE = "</script><b>Mill"
TOWN = """reckless: 0%
police: 0
cars: 12
junction 9,4: lights
+--------+--+
|11111111|22|
|1+----+1|22|
|1|1~~1|1|22|
+-x----+-+--+
|1|111111|22|
+-+------+--+
"""
NAMED = f'name: <i>Town</i>\ncredit: <u>Somebody</u>\nstreet 2,0: "{HOSTILE}"\n{TOWN}'
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 640, "height": 420}}
NOTE_TEXTS = """window.texts = new Set();
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...where) {
    texts.add(text);
    write.call(this, text, ...where);
};"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        ) as browser,
    ):
        yield browser


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "town.html"
    World(parse_map(NAMED)).write_page(file, 20, zoom=2)
    return file


@contextmanager
def opened(browser, file, **device):
    """Paused, unless the device says otherwise. It must fetch nothing, and log nothing."""
    with browser.new_context(**{"reduced_motion": "reduce"} | device) as context:
        page, noise = context.new_page(), []
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", lambda request: noise.append(request.url))
        page.add_init_script(NOTE_TEXTS)
        page.goto(file.as_uri())
        yield page
        assert noise == [file.as_uri()]


def seen(page, nth=0):
    """What a canvas shows, once the player has caught up."""
    page.wait_for_selector(".live")
    url = (
        page.locator("canvas")
        .nth(nth)
        .evaluate(
            """async (canvas) => {
            for (const _ of "12") await new Promise(requestAnimationFrame);
            return canvas.toDataURL();
        }"""
        )
    )
    return np.int16(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))


def scrub(page, time_s):
    page.get_by_label("Time").fill(f"{time_s:g}")
    expect(page.locator("output")).to_contain_text(f"0:{int(time_s):02} /")


def shown_s(page):
    return float(page.get_by_label("Time").input_value())


def unlike(one, other):
    return int((abs(one[..., :3] - np.int16(other)[..., :3]).max(axis=2) > 70).sum())


def pond(page, nth=0):
    """Its middle and its size, in pixels."""
    red, green, blue, _ = seen(page, nth).transpose(2, 0, 1)
    is_water = (blue > green + 20) & (green > red + 15)
    y, x = np.nonzero(binary_opening(is_water, np.ones((15, 15))))
    return np.array([x.mean(), y.mean()]), np.sqrt(len(x))


def test_it_shows_what_the_game_draws_between_samples_too(browser, tmp_path):
    """Night falls, a car blows up, and a house is pulled down."""
    busy = "clock: 20:29\nday: 120 min\nwalks: 4000 an hour\nbus 7: 5,0 5,6 every 1 min\n" + TOWN
    source, orders, file = (tmp_path / name for name in ("a.map", "a.orders", "a.html"))
    source.write_text(busy)
    orders.write_text("4 nuke 3\n7 put 3,1 tttt\n")
    flags = "--after", 2, "--seconds", 12, "--zoom", 2, "--orders", orders
    assert roadsim("render", source, "-o", file, *flags).code == 0
    game, size = read_plan(source, orders).start(), {"width": 13 * 80, "height": 7 * 80}
    scene = Scene((tileset := tileset_for(game.city)).sprites)

    def drawn(time_s):
        game.step(round(time_s * 20) - game.world.steps)
        scene.observe(game.world.frame, game.take_events())
        easel = Easel(game.city, tileset, zoom=2)
        easel.scene = scene
        return easel.draw(game.world)

    with opened(browser, file, viewport=size) as page:
        page.add_style_tag(content="h1 { display: none } .views { min-height: 560px !important }")
        for time_s in (2.9, 4.6, 12.5):
            earlier, now = drawn(time_s - 0.1), drawn(time_s)
            scrub(page, round(time_s - 2, 1))
            shown = seen(page)
            assert unlike(shown, now) < min(600, unlike(shown, earlier) / 4), time_s
    assert len(game.world.people) and game.world.frame.cars["line"].any()


def test_it_plays_pauses_scrubs_and_changes_speed(browser, town):
    with opened(browser, town, **DESK, reduced_motion="no-preference") as page:
        expect(page.get_by_label("Time")).not_to_have_value("0")
        page.get_by_role("button", name="Pause").click()
        paused = seen(page)
        assert not unlike(seen(page), paused)

        slider = page.get_by_label("Time").bounding_box()
        page.mouse.click(slider["x"] + slider["width"] / 2, slider["y"] + 20)
        assert unlike(seen(page), paused) and shown_s(page) == pytest.approx(10, abs=0.5)
        page.keyboard.press("ArrowLeft")
        seen(page)
        assert shown_s(page) == pytest.approx(5, abs=0.5)

        scrub(page, 1)
        page.evaluate("window.nowMs = performance.now(); void (performance.now = () => nowMs)")
        page.keyboard.press("Space")
        for speed, reached_s in (("1×", 1.5), ("8×", 5.5), ("0.5×", 5.75)):
            page.get_by_label("Speed").select_option(label=speed)
            page.evaluate("nowMs += 500")
            seen(page)
            assert shown_s(page) == pytest.approx(reached_s, abs=0.1)


def test_the_mouse_pans_and_zooms_and_names_stay_text(browser, town):
    with opened(browser, town, **DESK) as page:
        (x, y), size = pond(page)
        page.mouse.move(300, 200)
        page.mouse.down()
        page.mouse.move(360, 230)
        page.mouse.up()
        assert pond(page)[0] == pytest.approx((x + 60, y + 30), abs=3)
        page.mouse.move(x + 60, y + 30 + page.locator("canvas").bounding_box()["y"])
        page.mouse.wheel(0, -150)
        middle, larger = pond(page)
        assert middle == pytest.approx((x + 60, y + 30), abs=5) and larger > 1.3 * size
        page.get_by_label("Zoom out").click()
        assert pond(page)[1] < 0.8 * size

        assert page.evaluate("[...texts]") == [HOSTILE]
        assert page.title() == page.inner_text("h1") == "<i>Town</i>"
        expect(page.get_by_text("<u>Somebody</u>")).to_be_in_viewport()
        assert not page.locator("b, i, u").count()


def test_fingers_do_it_all_on_a_phone(browser, town):
    with opened(browser, town, **PHONE) as page:
        screen = page.context.new_cdp_session(page)

        def touch(start, end):
            for kind, spots in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
                points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(spots)]
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        seen(page)
        touch([(100, 300)], [(220, 300)])
        (x, _), size = pond(page)
        touch([(200, 300)], [(150, 300)])
        assert pond(page)[0][0] == pytest.approx(x - 50, abs=3)
        touch([(130, 200), (130, 400)], [(130, 250), (130, 350)])
        assert pond(page)[1] == pytest.approx(size / 2, rel=0.15)

        touch([(200, 250), (200, 350)], [(200, 290), (200, 310)])
        assert page.evaluate("visualViewport.scale") == 1
        for control in page.locator("button, input, select").all():
            expect(control).to_be_in_viewport(ratio=1)
            assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
        page.get_by_label("Time").tap()
        page.get_by_role("button", name="Play").tap()
        expect(page.locator("output")).to_contain_text(re.compile("0:1[1-9] /"))


def test_traffic_shows_from_afar_and_a_page_may_have_none(browser, tmp_path):
    long, shown = parse_map("police: 0\n+" + "-" * 200 + "+\n+" + "-" * 200 + "+"), []
    for cars in (0, 30):
        World(long, cars=cars).write_page(file := tmp_path / f"{cars}.html", 1)
        with opened(browser, file, **DESK) as page:
            shown.append(seen(page))
    assert unlike(*shown) > 30 * 4


def test_without_scripts_it_is_a_picture_that_says_so(browser, town):
    with opened(browser, town, **DESK, java_script_enabled=False) as page:
        expect(page.locator("img")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("This is a still picture")).to_be_in_viewport()
        expect(page.locator("canvas")).to_be_hidden()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The second map has two more rows at the top, and other lights."""
    head, grid = NAMED.replace("cars: 12", "trips: 3000 an hour").split("junction 9,4: lights\n")
    after = head.replace("2,0", "2,2") + "junction 9,6: lights 5 40\n" + "ttt\n" * 2 + grid
    file = tmp_path_factory.mktemp("report") / "report.html"
    compare(parse_map(head + grid), parse_map(after), seeds=2, seconds=20, processes=1, report=file)
    return file


def test_a_report_plays_both_maps_in_step_with_one_camera(browser, report):
    with opened(browser, report, viewport={"width": 900, "height": 500}) as page:
        page.locator(".player").scroll_into_view_if_needed()
        first = [seen(page, nth) for nth in (0, 1)]
        left, right = (canvas.bounding_box() for canvas in page.locator("canvas").all())
        assert left["y"] == right["y"] and left["x"] < right["x"]
        scrub(page, 9)
        assert all(unlike(seen(page, nth), first[nth]) > 20 for nth in (0, 1))
        middle, size = pond(page)
        page.mouse.dblclick(right["x"] + middle[0], right["y"] + middle[1])
        assert pond(page)[1] > 1.8 * size
        assert pond(page)[0] == pytest.approx(pond(page, 1)[0], abs=3)

        page.set_viewport_size(PHONE["viewport"])
        upper, lower = (canvas.bounding_box() for canvas in page.locator("canvas").all())
        assert upper["x"] == lower["x"] and upper["y"] < lower["y"] and upper["width"] < 360
        page.emulate_media(media="print")
        expect(page.locator(".player :is(img, canvas, button):visible")).to_have_count(2)


def test_a_report_reads_without_scripts(browser, report):
    with opened(browser, report, **PHONE, java_script_enabled=False) as page:
        expect(page.locator(".player img:visible")).to_have_count(2)
        assert "The mean trip goes from" in page.inner_text("body")


def test_a_report_is_written_though_its_replay_is_too_large(tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "MOST_MOVING", 1)
    city, file = parse_map("trips: 3000 an hour\n" + TOWN), tmp_path / "report.html"
    compare(city, city, seeds=2, seconds=20, processes=1, report=file)
    assert "The mean trip goes from" in (text := file.read_text("utf-8")) and "<canvas" not in text


@pytest.mark.parametrize(
    ("module", "limit", "most", "remedy", "by_s"),
    [
        (backdrop, "MOST_TILES", 50, "smaller area", 0),
        (backdrop, "MOST_PICTURE_BYTES", 10_000, "smaller area", 0),
        (reel, "MOST_BYTES", 1000, "ground alone .* smaller --area", 0),
        (clips, "MOST_MOVING", 10, "12 vehicles .* less traffic", 0),
        (reel, "MOST_BYTES", 100_000, r"Lower --seconds to about \d+,", 10),
    ],
)
def test_a_run_too_large_is_refused_early_with_the_remedy(
    tmp_path, monkeypatch, module, limit, most, remedy, by_s
):
    monkeypatch.setattr(module, limit, most)
    world, copy = World(parse_map(TOWN)), World(parse_map(TOWN))
    monkeypatch.setattr(world._game, "copy", lambda: copy._game)
    with pytest.raises(RoadsimError, match=remedy):
        world.write_page(tmp_path / "a.html", 3600)
    assert copy.time_s == by_s and not world.time_s and not list(tmp_path.iterdir())
