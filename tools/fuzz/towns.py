"""Towns with every kind of line about a place. One that loads must also run, and take counts."""

from contextlib import suppress
from functools import cache
from random import Random

from roadsim.base.errors import RoadsimError
from roadsim.experiments.calibration.sites import counts_on
from roadsim.experiments.calibration.table import read_table
from roadsim.experiments.watching.directions import Directions
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city, read_map
from roadsim.mapfile.writer import city_text
from roadsim.network.build import build_network
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.world import Simulation
from tests.mapfile.drawings import ENGINEERED, any_line

GRID = r"""
.........|..........||.........
.+-------+--------+-++------+..
.|1111111|1111111.|.v^44444.|..
.|1111111|111111.//.||44444.|..
.|3333333|1111./-/..||77777.|..
.|33333.....1/-/2222||77777.|..
-+-------o---+------++-->---x--
.|44444.....2|222222||66666.|..
.|4444444|222|222222||55555.|..
.+-------x---+------++------+..
.........|..........||.........
"""
FIRST_LINES = """\
origin: 52.5,13.25 at 5,6 turned 12
trips: 1500 an hour
walks: 1500 an hour
walks "Mill Lane" to 24,4: 600 an hour from 0 s to 1 h
head start: 20 s
street 16,6: Mill Lane
street 13,8: High Street
street 5,1: Top Road
gateway 0,6: 300 an hour
junction 9,9: over east-west"""
COUNTS = b"""place,x,y,lat,lon,heading,per_hour
Mill Lane,,,,,east,120
\"\"\"Mill Lane\"\" at \"\"High Street\"\"\",,,,,westbound,80
"5,1",,,,,W,60
,13,8,,,north,45.5
,,,52.5,13.25,78,300
"""
RUN_S = 5


def town(seed, tries=30):
    dice = Random(seed)
    city = parse_city("drive: left\n" * (seed % 2) + FIRST_LINES + GRID)
    for _ in range(tries):
        with suppress(RoadsimError):
            city = with_setting(city, any_line(dice, city))
    return city


def town_samples():
    return [ENGINEERED.encode(), *(town(seed).text.encode() for seed in range(4))]


def run_town(path):
    reading = read_map(path)
    city = reading.city
    assert all(map(str, reading.warnings))
    assert parse_city(city_text(city)).has_roads_of(city)
    world = Simulation(city)
    twin = world.copy()
    for each in (world, twin):
        each.step(RUN_S * STEPS_PER_S)
    assert world.state_hash() == twin.state_hash()


def place_counts(path):
    directions = _counted_town()
    counts_on(directions.city, directions, read_table(path), path)


@cache
def _counted_town():
    city = parse_city(FIRST_LINES + GRID)
    return Directions(city, build_network(city))
