"""What trips add to a picture: driveways, roads that leave the map, and the clock's light."""

from types import SimpleNamespace

import numpy as np
import pytest

from roadsim.art.ground.tiling import lay_ground
from roadsim.art.picture import Easel
from roadsim.art.sprites.scene import Scene
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import Activity
from roadsim.sim.world import Simulation
from tests.art.scenes import sedans

STREET = parse_city("clock: 12:00\nday: 24 min\n..2..\n-----\n.....")
PX_PER_M = 10


def drawn(tileset, *cars, time_s=0, **options):
    world = SimpleNamespace(time_s=time_s, frame=Frame(STREET, cars=sedans(*cars)))
    return np.asarray(Easel(STREET, tileset, zoom=3, **options).draw(world), int)


def changed_by(tileset, car):
    return (drawn(tileset, car) != drawn(tileset)).any(axis=-1)


@pytest.mark.parametrize(("activity", "sense"), [(Activity.DEPARTING, 1), (Activity.ARRIVING, -1)])
def test_a_car_in_a_driveway_is_seen_at_the_door_and_not_on_the_roof(tileset, activity, sense):
    heading = sense * np.pi / 2
    car = {"x": 26 + 2 * (1 - sense), "y": 10, "heading": heading, "last_heading": heading}
    roof = np.s_[: 10 * PX_PER_M]
    assert changed_by(tileset, car)[roof].any()
    car["activity"] = activity
    assert not changed_by(tileset, car)[roof].any()
    red, green, _ = drawn(tileset, car)[12 * PX_PER_M - 4, car["x"] * PX_PER_M]
    assert red > 1.5 * green


def test_driveways_come_and_go_gently_and_only_at_the_doors_in_use(tileset):
    flows = "trips 2,0 to 6,2: 150 an hour\ntrips 6,2 to 2,0: 150 an hour\n"
    city = parse_city(f"{flows}.11122.4.\n---------\n.33.1221.")
    world, scene, shown = Simulation(city, police=0), Scene(tileset.sprites), []
    (top_left,) = tileset.sprites.place("driveway", 0, 0)[["left", "top"]]
    for _ in range(400):
        sprites = scene.instances(world.frame, (0, 0, 108, 36), PX_PER_M).upper
        ramps = sprites[sprites[["left", "top"]] == top_left]
        shown.append({(round(x), round(y)): a for x, y, a in ramps[["x", "y", "alpha"]].tolist()})
        world.step(4)
    places = set().union(*shown)
    assert len(places) >= 3 and {(x // 12, y > 18) for x, y in places} == {(2, False), (6, True)}
    alphas = np.array([[each.get(place, 0) for place in places] for each in shown])
    assert alphas.max() == 1 and abs(np.diff(alphas, axis=0)).max() < 0.15
    assert np.diff(alphas, axis=0).min() < 0


def test_a_car_fades_as_it_comes_and_goes(tileset):
    cars = ({"x": 6, "y": 20, "presence": presence} for presence in (0, 0.5, 1))
    gone, half, whole = (abs(drawn(tileset, car) - drawn(tileset)).sum() for car in cars)
    assert gone == 0 and 0.3 * whole < half < 0.7 * whole


def test_the_light_follows_the_clock_unless_it_is_given(tileset):
    noon, evening, midnight, dawn = (drawn(tileset, time_s=60 * h).mean() for h in (0, 7, 12, 18))
    assert midnight < evening == dawn < noon
    assert drawn(tileset, time_s=720, daylight="day").mean() == noon


def test_a_gateway_is_a_road_that_runs_on_across_the_border(tileset):
    ends, through = "trips A to B: 9 an hour\n...\nA-B\n...", ".......\n-------\n......."
    grounds = (
        lay_ground(parse_city(ends), tileset, (2, 2, 2), (2, 2)),
        lay_ground(parse_city(through), tileset, (0, 2, 0), (2, 2)),
    )
    gateway, road = (ground.tiles[ground.cells[3, 1:6]] for ground in grounds)
    assert np.array_equal(gateway, road)


@pytest.mark.parametrize("drive", ["right", "left"])
def test_no_car_is_seen_to_come_or_go_at_an_inland_gateway(tileset, drive):
    lines = f"drive: {drive}\ngateway 2,1: 900\ngateway 6,1: 900\nbus 1: 2,1 6,1 every 20 s"
    city = parse_city(f"{lines}\n.........\n..-----..\n.........")
    world, easel, seen = Simulation(city, police=0), Easel(city, tileset), 0

    def picture(cars):
        return np.asarray(easel.draw(SimpleNamespace(time_s=0, frame=Frame(city, cars=cars))), int)

    empty = picture(sedans())
    for _ in range(700):
        was = world.frame.cars.copy()
        world.step()
        now = world.frame.cars.copy()
        for cars, others in ((was, now), (now, was)):
            if (is_odd := ~np.isin(cars["id"], others["id"])).any():
                seen += 1
                assert abs(picture(cars[is_odd]) - empty).max() < 30
    assert seen > 15
    assert (picture(now) != empty).any()
