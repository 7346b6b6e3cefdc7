"""`roadsim render`, `roadsim tiles`, and the page that describes them."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from roadsim.art.color import ramps
from tests.art.pcx_files import write_pcx
from tests.cli.runner import roadsim

PAGE = (Path(__file__).parents[2] / "docs" / "art.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.map").write_text("+----+\n|1P2t|\n+----+\n")
    return tmp_path


def rendered(*arguments):
    done = roadsim("render", *arguments, "-o", "out.png")
    assert done.code == 0, done.err
    with Image.open("out.png") as image:
        return np.asarray(image)


def test_a_map_is_drawn_at_40_pixels_a_tile_unless_told_otherwise():
    assert rendered("ring.map").shape == (120, 240, 3)
    assert rendered("ring.map", "--area", "1,1,2x9", "--zoom", "1.5").shape == (120, 120, 3)


def test_a_large_map_is_shrunk_to_fit(folder):
    (folder / "long.map").write_text("-" * 2000)
    assert rendered("long.map").shape == (2, 4000, 3)


def test_night_is_darker_and_traffic_shows_when_asked_for():
    day = rendered("ring.map")
    assert rendered("ring.map", "--light", "night").mean() < 0.8 * day.mean()
    assert 0.005 < (rendered("ring.map", "--cars", "4") != day).mean() < 0.2


def test_a_pcx_file_is_shown_as_it_is_with_index_0_opaque(folder):
    pixels, palette = np.uint8([[0, 1, 2], [2, 1, 0]]), np.uint8([(9, 8, 7), (1, 2, 3), (4, 5, 6)])
    write_pcx(folder / "PICTURE.PCX", pixels, palette)
    assert (rendered("PICTURE.PCX") == palette[pixels]).all()


def test_a_gif_moves_in_real_time_and_ends_on_the_still_of_that_moment():
    assert roadsim("render", "ring.map", "-o", "a.gif", "--cars", "3", "--seconds", "2").code == 0
    with Image.open("a.gif") as gif:
        frames = [
            (np.int16(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]
    assert sum(duration for _, duration in frames) == 2000
    still = rendered("ring.map", "--cars", "3", "--after", "1.9")
    assert (abs(frames[-1][0] - still) > 60).sum() < 10 < (abs(frames[0][0] - still) > 60).sum()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("ring.map -o out.txt", ".png, .gif or .html"),
        ("ring.map -o out.html --seconds 0", "--seconds"),
        ("ring.map -o out.html --seconds 4000", "to 3,600"),
        ("ring.map -o out.html --zoom 17", "zoom"),
        ("ring.map -o out.html --area 9,9,1x1", "on the map"),
        ("gone.pcx -o out.html", "as .png"),
        ("ring.map -o nowhere/out.png", "cannot write"),
        ("gone.pcx -o out.png", "no such"),
        ("ring.map -o out.png --zoom nan", "zoom"),
        ("ring.map -o out.png --zoom 0", "zoom"),
        ("harbor -o out.png --zoom 16", "lower zoom"),
        ("ring.map -o out.png --area 9,9,1x1", "on the map"),
        ("ring.map -o out.png --area 1,1", "4,9,16x10"),
        ("ring.map -o out.png --after -1", "--after"),
        ("ring.map -o out.gif --seconds nan", "--seconds"),
        ("harbor -o out.gif --seconds 600", "too much"),
        ("ring.map -o out.png --tiles gone", "tile folder"),
        ("ring.map -o out.png --palette wintr", "winter"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(folder, arguments, words):
    done = roadsim("render", *arguments.split())
    assert done.code == 2 and words in done.err
    assert [path.name for path in folder.iterdir()] == ["ring.map"]


def test_the_copied_set_checks_clean_and_draws_the_same():
    assert roadsim("tiles", "my tiles é").code == 0
    assert roadsim("check", "my tiles é", "--json").json["warnings"] == []
    copied = rendered("ring.map", "--tiles", "my tiles é", "--palette", "my tiles é/summer.pal")
    assert (copied == rendered("ring.map")).all()


def test_copying_never_loses_an_edit_unasked(folder):
    (folder / "mine").mkdir()
    (folder / "mine" / "station.pcx").write_bytes(b"hours of work")
    done = roadsim("tiles", "mine")
    assert done.code == 2 and "--force" in done.err
    assert [path.read_bytes() for path in (folder / "mine").iterdir()] == [b"hours of work"]


def test_every_command_on_the_page_runs(folder):
    for name, text in re.findall(r'```text title="(.+?)"\n(.*?)```', PAGE, re.DOTALL):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    lines = re.findall(r"^roadsim (?!play)(.*)", PAGE, re.MULTILINE)
    assert lines
    for line in lines:
        done = roadsim(*shlex.split(line))
        assert (done.code, done.err) == (0, ""), line


def test_the_page_accounts_for_every_palette_index():
    spans = [range(int(a), int(b) + 1) for a, b in re.findall(r"^\| (\d+)–(\d+) \|", PAGE, re.M)]
    assert [index for span in spans for index in span] == list(range(1, 256))
    assert {ramps.SURFACES, ramps.PAINT, ramps.SHADOW} <= set(spans)
