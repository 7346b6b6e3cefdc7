import copy
import io
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import roadsim
from roadsim import EventKind, RoadsimError, World
from tests.games.towns import FAR_CORNER, ON_THE_ISLAND, WITH_ISLAND


@pytest.fixture
def city():
    return roadsim.parse_map(WITH_ISLAND)


@pytest.fixture
def world(city):
    return World(city, cars=10, reckless=0)


def test_the_api_loads_no_window_and_a_map_loads_no_compiler():
    script = """
import sys, roadsim
assert "numpy" not in sys.modules
from roadsim import *
city = load_map("classic")
assert "numba" not in sys.modules
World(city).draw((0, 0, 2, 2))
assert not {"arcade", "pyglet"} & set(sys.modules)
"""
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    subprocess.run([sys.executable, "-c", script], env=blind, check=True)


def test_worlds_share_nothing(city):
    alone, first, second = (World(city, cars=10, seed=seed) for seed in (3, 3, 4))
    alone.run(5)
    for _ in range(100):
        first.step()
        second.step()
    assert first.state_hash() == alone.state_hash() != second.state_hash()


@pytest.mark.parametrize("pieces", [600, 300, 144, 80, 7])
def test_time_in_small_pieces_adds_up(world, pieces):
    whole = world.copy()
    whole.run(10)
    for piece in range(pieces):
        if piece == pieces // 3:
            world = world.copy()
        (world.measure if piece % 50 == 1 else world.run)(10 / pieces)
        assert abs(world.time_s - 10 * (piece + 1) / pieces) < 0.0251
    assert world.state_hash() == whole.state_hash()


def test_threads_that_share_a_world_take_turns(world):
    alone = world.copy()
    alone.run(40)

    def work(_):
        world.run(1)
        return len(world.cars), len(world.copy().police)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(40))) == {(len(alone.cars), len(alone.police))}
    assert world.state_hash() == alone.state_hash()


def test_changing_what_was_read_changes_nothing(world):
    before = world.state_hash()
    world.cars["x"][:] = 0
    world.distance_field(FAR_CORNER)[:] = 0
    assert world.state_hash() == before and world.distance_field(FAR_CORNER).max() > 20


def test_a_script_blocks_patrols_and_posts(world):
    assert world.block(1, (3, 4)) and world.patrol(2, np.array([(3, 0), (15, 8)]))
    world.run(60)
    assert world.describe(1) == "blocking the street" and (15, 8) in world.route_of(2)
    assert [unit.free for unit in world.police] == [False, True]
    assert 5 < world.eta_s(1, (17, 8)) < 60 and world.eta_s(1, ON_THE_ISLAND) is None
    assert world.post(1, (9, 0)) and not world.post(2, ON_THE_ISLAND)
    world.run(60)
    assert world.police[0] == (1, (9, 0), True)
    for wrong in ((3, 0), 7, "3,0", []):
        with pytest.raises(roadsim.RoadsimError):
            world.patrol(1, wrong)


def test_every_order_reaches_the_wheels(world):
    assert world.goto(1, FAR_CORNER) and world.then(1, (17, 8))
    assert FAR_CORNER in world.route_of(1) and world.route_of(1)[-1] == (17, 8)
    assert not world.goto(1, ON_THE_ISLAND)
    assert world.chase(2, next(int(car["id"]) for car in world.cars[2:] if car["y"] < 108))
    assert [unit.free for unit in world.police] == [False, False]
    world.stop(2)
    assert world.police[1].free
    world.set_traffic(15)
    world.run(30)
    assert len(world.cars) == 17
    world.nuke(8)
    assert world.cars[7]["state"] == "wrecked" and world.describe(8) == "burning"
    assert {EventKind.NO_ROUTE, EventKind.NUKED} <= {event.kind for event in world.take_events()}


def test_numpy_numbers_serve_as_arguments(city, tmp_path):
    world = World(city, cars=np.int64(4), reckless=np.float32(0), seed=np.uint8(3))
    assert world.goto(world.cars["id"][0], np.array(FAR_CORNER))
    world.save(tmp_path / "a.save")
    assert World.load(tmp_path / "a.save").route_of(1)[-1] == FAR_CORNER


def test_there_is_no_route_to_an_island(world):
    assert world.route(FAR_CORNER, ON_THE_ISLAND) is None
    assert world.distance_field(FAR_CORNER)[ON_THE_ISLAND[::-1]] == -1


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda w: pickle.loads(pickle.dumps(w))]
)
def test_a_world_can_be_copied_or_sent_to_another_process(city, clone):
    world = World(city, cars=10, mode="dispatch", auto=True)
    world.run(7.02)  # which leaves part of a step over
    twin = clone(world)
    twin.run(7.02)
    assert world.time_s == 7
    world.run(7.02)
    assert twin.state_hash() == world.state_hash()


def test_a_pickle_that_holds_only_a_save_opens_and_any_other_is_explained(world, tmp_path):
    class Pickled:
        def __init__(self, state):
            self.state = state

        def __reduce__(self):
            return object.__new__, (World,), self.state

    world.save(tmp_path / "a.save")
    opened = pickle.loads(pickle.dumps(Pickled((tmp_path / "a.save").read_bytes())))
    assert opened.state_hash() == world.state_hash()
    with pytest.raises(RoadsimError, match="another version of roadsim"):
        pickle.loads(pickle.dumps(Pickled({"_game": None})))


@pytest.mark.parametrize("name", ["World", "Call", "Unit"])
def test_a_stored_pickle_finds_the_class_that_it_names(name):
    assert pickle.loads(f"croadsim.api\n{name}\n.".encode()) is getattr(roadsim, name)


def test_improve_is_kept_to_a_street_or_to_lights_that_the_map_has():
    with pytest.raises(RoadsimError, match="no lights to retime"):
        roadsim.improve("cross-stop", retime=True)
    with pytest.raises(RoadsimError, match="Nowhere Lane"):
        roadsim.improve("cross-stop", street="Nowhere Lane")


def test_a_shift_can_be_played_to_its_end(city):
    world = World(city, cars=5, mode="dispatch", shift_s=60)
    world.run(3)
    (call,) = world.calls
    assert (call.kind, call.unit, call.suspect) == ("break-in", None, None)
    assert world.answer(call, 2) == world.calls[0].unit == 2
    world.run(57)
    assert not world.on_shift and world.report().answered >= 1
    with pytest.raises(RoadsimError, match="not open"):
        world.answer(call)


def test_a_notebook_shows_a_world_as_a_picture(world):
    shown = Image.open(io.BytesIO(world._repr_png_()))
    assert shown.size == (19 * 40, 13 * 40) and shown.tobytes() == world.draw().tobytes()
    world.run(2)
    assert shown.tobytes() != world.draw().tobytes()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("World('classic')", "load_map"),
        ("World(w.city, cars=-1)", "cars must be"),
        ("World(w.city, mode='Dispatch')", "mode must be"),
        ("World.load('classic')", "not a save"),
        ("World.load('none.save')", "no such save"),
        ("roadsim.load_map('+-+\\n+-+')", "parse_map"),
        ("roadsim.load_map(None)", "a path is"),
        ("roadsim.parse_map(b'+-+')", "takes a str"),
        ("w.city.is_road(5)", "two whole numbers"),
        ("w.city.is_road((1.5, 0))", "two whole numbers"),
        ("w.city.is_road(('1', '0'))", "two whole numbers"),
        ("w.city.is_road((1, 2, 3))", "two whole numbers"),
        ("w.step(0.5)", "steps must be a whole number"),
        ("w.run(-1)", "seconds must be"),
        ("w.run('1')", "seconds must be"),
        ("w.goto('1', (1, 0))", "id must be"),
        ("w.goto(1, 5)", "two whole numbers"),
        ("w.goto(1, '10')", "two whole numbers"),
        ("w.goto(1, (1.5, 0))", "two whole numbers"),
        ("w.then(1, (1, 2, 3))", "two whole numbers"),
        ("w.goto(1, (-1, 0))", "off the map"),
        ("w.goto(5, (1, 0))", "police"),
        ("w.nuke(99)", "99"),
        ("w.chase(1, 99)", "99"),
        ("w.describe(99)", "no car 99"),
        ("w.route_of(2**40)", "id must be"),
        ("w.set_traffic(10**9)", "cars must be"),
        ("w.route((1, 1), (1, 0))", "not a road"),
        ("w.distance_field((99, 0))", "off the map"),
        ("w.calls", "no shift"),
        ("w.answer(1)", "world.calls"),
        ("w.save('nowhere/a.save')", "cannot write"),
        ("w.draw(zoom=-1)", "zoom"),
        ("w.draw(daylight='noon')", "noon"),
        ("w.draw(5)", "area"),
        ("w.play(800)", "two whole numbers"),
    ],
)
def test_a_wrong_argument_is_explained_and_changes_nothing(world, call, words):
    before = world.state_hash()
    with pytest.raises(RoadsimError, match=words):
        eval(call, {"w": world, "World": World, "roadsim": roadsim})
    assert world.state_hash() == before
