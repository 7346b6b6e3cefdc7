"""`roadsim import` on files as people have them, and the credit that its maps carry."""

import bz2
import gzip
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import osmium
import pytest

from roadsim.art.picture import picture
from roadsim.mapfile.osm.data import contents
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.ui import launch
from tests.cli.runner import roadsim
from tests.mapfile.osm.sketch import Sketch, box, rectangle


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def village():
    sketch = Sketch().grid(1)
    sketch.multipolygon([sketch.way(*rectangle(60 + 60j, 40))], natural="water")
    sketch.way(*rectangle(100 + 20j, 20), building="house")
    return sketch


def as_pbf(xml):
    with osmium.SimpleWriter("made.pbf", overwrite=True) as writer:
        for each in osmium.FileProcessor(osmium.io.FileBuffer(xml, "osm")):
            writer.add(each)
    return Path("made.pbf").read_bytes()


XML = village().xml().encode()
FILES = {
    "v.osm": lambda: XML,
    "v.OSM.GZ": lambda: gzip.compress(XML),
    "v.osm.bz2": lambda: bz2.compress(XML),
    "v.osm.pbf": lambda: as_pbf(XML),
    "v": lambda: b"\xef\xbb\xbf" + XML.replace(b"\n", b"\r\n"),
    "v.osm.xml": lambda: village().xml(sign=-1, nodes_first=False).encode(),
}


def refusal(*arguments):
    done = roadsim("import", *arguments, "-o", "out.map")
    assert done.code == 2
    assert not [path for path in Path().iterdir() if "out.map" in path.name]
    return done.err


@pytest.mark.parametrize("flags", [[], [f"--box={box(-50 - 50j, 200 + 200j)}"]], ids=["all", "box"])
def test_every_form_of_a_file_gives_the_same_map(flags):
    maps = set()
    for name, content in FILES.items():
        Path(name).write_bytes(content())
        assert roadsim("import", name, "--force", *flags).code == 0
        maps.add(Path("v.map").read_text("utf-8"))
    (text,) = maps
    assert "~~~" in text and "reckless: 0" in text.splitlines()
    assert "OpenStreetMap contributors, under the Open Database License" in text


def test_it_says_what_it_did():
    village().write(Path("My Town.osm"))
    out = roadsim("import", "My Town.osm", "--drive", "left").out
    assert "Kept: 0.5 km of streets" in out
    assert "Play it with: roadsim my-town.map" in out
    assert (load_city("my-town.map").name, "left" in out) == ("My Town", True)
    assert "--force" in roadsim("import", "My Town.osm").err
    report = roadsim("import", "My Town.osm", "--force", "--json").json
    assert (np.shape(report["to_tile"]), report["drive"]) == ((2, 3), "right")


@pytest.mark.parametrize("name", list(FILES)[:4])
@pytest.mark.parametrize("share", [0, 0.4, 0.95])
def test_a_truncated_file_is_refused(name, share):
    content = FILES[name]()
    Path(name).write_bytes(content[: int(share * len(content))])
    assert refusal(name).startswith(name)
    assert "cut short" in refusal(name)


def test_a_file_with_no_streets_or_too_many_is_refused(monkeypatch):
    sketch = Sketch()
    sketch.way(0, 100, highway="footway")
    assert "no streets for cars" in refusal(sketch.write(Path("a.osm")))
    sketch.roundabout(300)
    assert "too little street" in refusal(sketch.write(Path("a.osm")))
    sketch.street(0, 5)
    assert "too little street" in refusal(sketch.write(Path("a.osm")))
    sketch.street(0, 12_000)
    assert "10 km each way. Choose a part with" in refusal(sketch.write(Path("a.osm")))
    assert "in the box 1,2,1.01,2.01" in refusal("a.osm", "--box", "1, 2, 1.01, 2.01")
    for limit in ("MAX_POINTS", "MAX_WHOLE_BYTES"):
        monkeypatch.setattr(contents, limit, 3)
        assert "the limit is 3 " in refusal("a.osm")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "say which town"),
        (["gone.osm"], "no such file"),
        (["v.osm", "--box", "1,2,3"], "west, south, east and north"),
        (["v.osm", "--box", "2,2,1,3"], "is no box"),
        (["v.osm", "--box", "nan,2,1,3"], "is no box"),
        (["v.osm", "--box", "1,2,2,3"], "the limit is 10 km"),
        (["v.osm", "--box", "1,2,1.01,2.01", "--place", "A"], "Give one"),
    ],
)
def test_a_wrong_command_says_how_to_mend_it(arguments, said):
    assert said in refusal(*arguments)


def test_the_data_is_never_written_over():
    village().write(Path("data"))
    assert roadsim("import", "data", "-o", "data", "--force").code == 2
    assert Path("data").read_bytes().replace(b"\r", b"") == XML


def test_opening_data_imports_it_once_and_keeps_edits(monkeypatch):
    opened = []
    monkeypatch.setattr(launch, "play", lambda plan, *rest: opened.append(plan.city.name))
    village().write(Path("v.osm"))
    assert "Wrote v.map" in roadsim("v.osm").out
    Path("v.map").write_text(
        Path("v.map").read_text("utf-8").replace("name: v", "name: Mine"), "utf-8"
    )
    assert "imported before" in roadsim("v.osm").out
    os.utime("v.map", (0, 0))
    assert "Wrote v-2.map" in roadsim("v.osm").out
    assert (opened, load_city("v.map").name) == (["v", "Mine", "v"], "Mine")


@pytest.mark.parametrize("area", [None, (0, 0, 3, 3)])
def test_every_picture_carries_the_credit_in_its_corner(area):
    city = parse_city("credit: © OpenStreetMap contributors, ODbL\n" + "------------\n" * 4)
    plain = replace(city, settings=replace(city.settings, credit=""))
    with_it, without = (np.asarray(picture(each, area=area)) for each in (city, plain))
    y, x = np.nonzero((with_it != without).any(axis=2))
    assert (y.max() + 1, x.max() + 1) == with_it.shape[:2]
    assert y.min() > len(with_it) / 2
    assert (with_it[y, x] > 200).all(axis=1).sum() > 50
