"""What a world looks like, judged by the sprites that it asks for and by their pixels."""

import numpy as np
import pytest

from roadsim.art.color.colors import CHARRED_ROW
from roadsim.art.color.daylight import Daylight
from roadsim.art.picture import Easel, picture
from roadsim.art.sprites.cars import Poses, car_instances
from roadsim.art.sprites.effects import SkidMarks
from roadsim.art.sprites.scene import Scene
from roadsim.mapfile.reader import parse_city
from roadsim.sim import vehicles
from roadsim.sim.events import Event, EventKind
from roadsim.sim.frame import Frame
from roadsim.sim.orders import Nuke
from roadsim.sim.vehicles import Light
from roadsim.sim.world import Simulation

TOWN = parse_city("╔══╦══╗\n║11║22║\n║11║22║\n╠══╬══╣\n║tg║Pg║\n║tg║gg║\n╚══╩══╝")
EVERYWHERE = (0, 0, 84, 84)
CLOSE, FAR = 6.0, 0.2  # pixels a meter
SEDAN = 2


@pytest.fixture
def world():
    return Simulation(TOWN, cars=6, police=1, reckless=0)


@pytest.fixture
def one_car(world):
    def one_car(**fields):
        car = np.zeros(1, world.cars.dtype)
        for name, value in {
            "model": SEDAN,
            "length": 4.4,
            "width": 1.8,
            "presence": 1,
            **fields,
        }.items():
            car[name] = value
        return car

    return one_car


@pytest.fixture
def named(tileset):
    """Picks out the instances of a sprite, or of all the frames of an animation."""
    sheet = tileset.sprites

    def named(instances, name):
        blanks = sheet.place(name if name in sheet.names else sheet.frames(name), 0, 0)
        return instances[np.isin(instances[["left", "top"]], blanks[["left", "top"]])]

    return named


def test_every_car_is_painted_where_it_is(world, tileset):
    world.step(40)
    empty, busy = (np.asarray(picture(each, zoom=1.5, tileset=tileset)) for each in (TOWN, world))
    for car in world.cars:
        x, y = int(car["x"] * 5), int(car["y"] * 5)
        assert (empty != busy).any(axis=-1)[y - 2 : y + 3, x - 2 : x + 3].mean() > 0.9


def test_a_car_is_drawn_between_its_poses_by_the_short_way_round(tileset, one_car, named):
    car = one_car(last_x=10, x=12, last_heading=3.1, heading=-3.1)
    (body,) = named(car_instances(tileset.sprites, Poses.of(car, 0.5), 0, CLOSE), "sedan")
    assert body["x"] == pytest.approx(11)
    assert np.cos(body["heading"]) == pytest.approx(-1)


@pytest.mark.parametrize(("lamp", "side"), [(vehicles.LEFT_SIGNAL, 1), (vehicles.RIGHT_SIGNAL, -1)])
def test_a_southbound_car_blinks_on_its_own_side(tileset, one_car, named, lamp, side):
    car = one_car(heading=np.pi / 2, lamps=lamp)
    seen = [
        named(car_instances(tileset.sprites, Poses.of(car), n / 10, CLOSE), "indicator")
        for n in range(9)
    ]
    assert {len(each) for each in seen} == {0, 2}
    assert (np.sign(np.concatenate(seen)["x"]) == side).all()


def test_brake_lights_are_behind_and_headlights_ahead_after_dark(tileset, one_car, named):
    day = car_instances(tileset.sprites, Poses.of(one_car()), 0, CLOSE)
    assert not len(named(day, "headlights")) and not len(named(day, "brake-lights"))
    braking = one_car(lamps=vehicles.BRAKE_LIGHTS)
    night = car_instances(tileset.sprites, Poses.of(braking), 0, CLOSE, Daylight.NIGHT)
    assert named(night, "brake-lights")["x"][0] < -2 < 2 < named(night, "headlights")["x"][0]


@pytest.mark.parametrize("px_per_m", [CLOSE, FAR])
def test_police_flash_at_any_zoom_but_only_when_responding(tileset, one_car, px_per_m):
    def looks(lamps):
        car = one_car(model=vehicles.POLICE_MODEL, lamps=lamps)
        return {
            car_instances(tileset.sprites, Poses.of(car), n / 10, px_per_m).tobytes()
            for n in range(9)
        }

    assert (len(looks(0)), len(looks(vehicles.SIREN))) == (1, 2)


def test_from_far_away_cars_keep_a_visible_size_and_police_a_larger_one(world, tileset, named):
    instances = Scene(tileset.sprites).instances(world.frame, EVERYWHERE, FAR).upper
    dots, police = named(instances, "dot"), named(instances, "police-dot")
    assert (len(dots), len(police)) == (len(world.cars), 1)
    assert dots["length"].min() * FAR >= 2 and police["length"][0] * FAR >= 8


def test_each_signal_stands_on_the_right_of_the_traffic_that_it_stops(world, tileset, named):
    instances = Scene(tileset.sprites).instances(world.frame, EVERYWHERE, CLOSE).upper
    ((_, _, *shown),) = world.frame.lights(0, 0, 7, 7)
    corners = [(-1, 1), (-1, -1), (1, -1), (1, 1)]  # for traffic heading east, south, west, north
    for light, corner in zip(shown, corners, strict=True):
        heads = named(instances, f"signal-{Light(light).name.lower()}")
        assert corner in zip(np.sign(heads["x"] - 42), np.sign(heads["y"] - 42), strict=True)


def test_a_nuke_explodes_burns_smokes_and_leaves_a_scorch(world, tileset, named):
    scene, frames, seen = Scene(tileset.sprites), set(), set()
    world.apply(Nuke(3))
    for _ in range(80):
        scene.observe(world.frame, world.take_events())
        instances = scene.instances(world.frame, EVERYWHERE, CLOSE).upper
        frames |= set(named(instances, "explosion")[["left", "top"]].tolist())
        seen |= {name for name in ("fire", "smoke") if len(named(instances, name))}
        world.step()
    assert len(frames) >= 12 and seen == {"fire", "smoke"}
    assert not len(named(instances, "explosion")) and len(named(instances, "scorch"))
    assert CHARRED_ROW in instances["row"]


def nuked(tileset, *times_s):
    """What is drawn at any time after nukes at these times."""
    scene = Scene(tileset.sprites)
    for car, time_s in enumerate(times_s, 1):
        scene.observe(Frame(TOWN), [Event(time_s, EventKind.NUKED, 42, 42, car)])

    def at(time_s, px_per_m=CLOSE, box=EVERYWHERE):
        return scene.instances(Frame(TOWN, steps=round(time_s * 20)), box, px_per_m).upper

    return at


def test_a_nuke_flashes_spreads_rises_as_a_mushroom_and_leaves_a_crater_and_scraps(tileset, named):
    at = nuked(tileset, 0)
    assert len(named(at(0.1), "flash")) and not len(named(at(0.6), "flash"))
    assert named(at(0.9), "shock-wave")["length"] > 2 * named(at(0.2), "shock-wave")["length"]
    young, old = (named(at(time_s), "billow-a") for time_s in (0.3, 4))
    assert old["y"].mean() < young["y"].mean() - 20
    cap, stem = old[old["y"] < 10], old[(old["y"] > 15) & (old["y"] < 35)]
    assert np.ptp(cap["x"]) > 3 * np.ptp(stem["x"])
    left = at(60)
    assert len(named(left, "scrap")) == len(named(at(1), "scrap")) == len(left) - 1
    assert len(named(left, "crater")) and not len(at(200))


def test_a_nuke_is_seen_from_afar_and_from_beyond_the_edge_of_the_view(tileset, named):
    at = nuked(tileset, 0)
    assert np.ptp(named(at(3, px_per_m=0.02), "billow-a")["y"]) * 0.02 > 30
    assert len(named(at(3, box=(0, -20, 84, 0)), "billow-a"))


def test_a_run_of_nukes_is_no_strobe(tileset, named):
    at = nuked(tileset, *np.arange(5) * 0.4)
    light = [named(at(step / 20), "flash")["alpha"].sum() for step in range(0, 44, 2)]
    assert (np.diff([0, *light]) > 0).sum() == 2


def test_skid_marks_follow_the_rear_wheels_and_fade_away(tileset, one_car):
    skids = SkidMarks()
    for step in range(11):
        skids.follow(one_car(x=20 + step, y=20, lamps=vehicles.SKIDDING), step / 10)
    fresh, old, gone = (skids.instances(tileset.sprites, EVERYWHERE, t) for t in (1, 40, 100))
    assert fresh["length"].sum() == pytest.approx(2 * 10)
    assert len(np.unique(fresh["y"])) == 2
    assert old["alpha"].max() < fresh["alpha"].min() and not len(gone)


def test_an_area_is_the_same_as_that_part_of_the_whole(world, tileset):
    world.step(40)
    whole = picture(world, tileset=tileset).crop((80, 40, 240, 160))
    part = picture(world, area=(2, 1, 4, 3), tileset=tileset)
    assert (np.asarray(whole) != np.asarray(part)).any(axis=-1).mean() < 0.002


def test_drawing_leaves_the_simulation_alone(world, tileset):
    before = world.state_hash()
    easel = Easel(TOWN, tileset, daylight="night")
    easel.scene.observe(world.frame, [])
    assert easel.draw(world) == easel.draw(world)
    assert world.state_hash() == before
