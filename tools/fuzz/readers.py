"""Every reader of a user's file, with valid samples to damage. To fuzz another, add an entry."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from roadsim.art.color.palette import read_palette
from roadsim.art.pcx import read_pcx
from roadsim.art.tiles.tile_list import read_tile_list
from roadsim.base import assets
from roadsim.experiments.calibration.table import read_table
from roadsim.games.mazes import pen
from roadsim.games.mazes.prize_file import read_prize_maze
from roadsim.games.mazes.rooms_file import read_building
from roadsim.games.scores import read_scores
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.osm.data.extract import read_extract
from roadsim.mapfile.reader import parse_city, read_map
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from roadsim.runtime.plan import read_plan
from roadsim.runtime.storage import saves
from tests.art import test_pcx
from tests.art.color import test_palette
from tests.experiments.calibration import test_table
from tests.mapfile import test_reader
from tests.mapfile.drawings import ENGINEERED, EVERY_STREET
from tests.mapfile.osm import test_files
from tests.mapfile.osm.sketch import Sketch, rectangle
from tools.fuzz import towns
from tools.fuzz.mutations import mutated, reworded

FIXTURES = Path(__file__).parents[2] / "tests" / "runtime" / "storage" / "fixtures"
SETTINGS = b"name: A\ncars: 9\nspeed limit: 30 mph\nreckless: 5%\npalette: a.pal\nlights: on\n"
ORDERS = b"1.5 goto 1 16,15 ; go\n1.5 then 1 4,9\n20 chase 2 17\n30 stop 2\n42 nuke 17\n"
ORDERS += b"50 traffic 80\n55 demand 150%\n60 block 1 7,11\n61 patrol 2 4,2 12,6\n62 post 1 13,11\n"
WORKS = b"""0 trip 3,9 18,13
0 phase 10,11 north-south
0.1 close 7,11
0.1 put 4,9 +--+
and put 0,1 tt
0.2 set junction 10,11: stop
0.2 open 7,11
0.3 set trips 3,9 to 18,13: 300 an hour
0.3 set street 7,11: Mill Lane
and set lanes "Mill Lane" east: straight
and set zone 0,0 to 9,9: 30
0.4 set crossing 7,11: zebra
0.4 set bus 7: 3,9 "Mill Lane" 18,13 every 2 min
0.4 set walks: 300 an hour
0.5 set bus 7:
"""
TRIPS = """trips: 2,000 an hour from 10 s
trips 3,1 to B: 600/h from 0 s to 20 min
trips 0,0 to 16,6: 5 until 1 h
walks: 900 people an hour
walks from A to 3,2: 60 to 5 min
crossing A: lights
bus N1: A, "Mill Lane" -> B 5,6 every 5 min from 30 s to 1 h ; night
clock: 7:30 pm
day: 48 min
head start: 90 s"""


@dataclass(frozen=True)
class Reader:
    read: Callable[[Path], object]
    samples: Callable[[], list[bytes]]
    # Turns a sample into a file, so that damage can get past a checksum.
    wrap: Callable[[bytes], bytes] = bytes
    mutate: Callable[[bytes, list[bytes], Random], bytes] = mutated


def files(folder, pattern):
    return lambda: [path.read_bytes() for path in sorted(folder.glob(pattern))]


def map_samples():
    spellings = test_reader.SPELLINGS
    with_settings = [SETTINGS + spellings[name] for name in ("utf-8", "cp437", "ascii")]
    streets = [EVERY_STREET, 'drive: left\nstreet 3,1: "A, ""B""", 20 mph, closed' + EVERY_STREET]
    streets += [TRIPS + EVERY_STREET, ENGINEERED]
    return [*spellings.values(), *with_settings * 5, *map(str.encode, streets * 12)]


def read_and_rewrite_map(path):
    reading = read_map(path)
    assert all(map(str, reading.warnings))
    again = parse_city(city_text(reading.city))
    assert (again.rows, again.settings) == (reading.city.rows, reading.city.settings)
    assert parse_city(respelled(reading, Spelling.BOX).decode()).rows == reading.city.rows
    with suppress(MapError):
        respelled(reading, Spelling.CP437)


def osm_samples():
    sketch = Sketch()
    sketch.street(0, 100, name="Mill Lane")
    sketch.multipolygon([sketch.way(*rectangle(50j, 30))], natural="water")
    drawn = test_files.with_geometry(test_files.village())
    texts = sketch.xml(), sketch.xml(sign=-1, nodes_first=False), test_files.as_json(drawn)
    return [*map(str.encode, texts), ElementTree.tostring(drawn)]


def palette_samples():
    return [*test_palette.FILES.values(), bytes(range(64)) * 12, *pcx_samples()[:1]]


def pcx_samples():
    one_plane = test_pcx.PIXELS[:, None]
    return [
        test_pcx.pcx(one_plane),
        test_pcx.pcx(one_plane, packed=False),
        test_pcx.pcx(one_plane, bits=4, tail=b""),
        test_pcx.pcx(one_plane.repeat(3, axis=1), tail=b""),
        test_pcx.pcx(one_plane.repeat(4, axis=1), bits=1, tail=b""),
    ]


def save_contents():
    """Each save inflated, after one byte for its format."""
    parts = (save.split(b"\n", 2) for save in files(FIXTURES, "*.save")())
    return [bytes([int(line.split()[-1])]) + zlib.decompress(rest) for line, _, rest in parts]


def seal_save(contents):
    return saves.sealed(zlib.compress(contents[1:], 1), sum(contents[:1]))


def resume_save(path):
    read_plan(path).start().step(5)


READERS = {
    "map": Reader(read_and_rewrite_map, map_samples),
    "town": Reader(towns.run_town, towns.town_samples, mutate=reworded),
    "osm": Reader(lambda path: read_extract(path, None, lambda doing: None), osm_samples),
    "counts": Reader(read_table, lambda: list(test_table.DRESSES.values())),
    "counted-places": Reader(towns.place_counts, lambda: [towns.COUNTS], mutate=reworded),
    "palette": Reader(read_palette, palette_samples),
    "pcx": Reader(lambda path: read_pcx(path).rgb, pcx_samples),
    "tile-list": Reader(read_tile_list, files(assets.TILES, "map.lst")),
    "orders": Reader(lambda path: read_plan("classic", orders=path), lambda: [ORDERS, WORKS]),
    "recording": Reader(read_plan, files(FIXTURES, "*.recording")),
    "save": Reader(resume_save, save_contents, seal_save),
    "scores": Reader(
        read_scores, files(FIXTURES.parents[2] / "games" / "fixtures", "scores-*.json")
    ),
    "maze": Reader(read_prize_maze, files(assets.MAPS / "mazes", "*.txt")),
    "rooms": Reader(read_building, files(assets.MAPS / "mazes", "*.rooms")),
    "pen": Reader(
        lambda path: pen.rows_of(pen.draw(path.read_bytes().decode(errors="replace"))),
        lambda: [b"C#E7S7W3C-2C#2N7", b"c*e3 j2 s40 w5"],
    ),
}
