"""Saves that roadsim 1.0.0 wrote open and play on, whatever the simulation has become."""

import json
import math
import zlib
from pathlib import Path

import numpy as np
import pytest

import roadsim
from roadsim.runtime.storage import save_formats, saves
from roadsim.runtime.storage.save_formats import ARRAYS_1, FORMAT, Fact1, Maneuver1, Role1
from roadsim.sim.snapshot import people, working
from tests.games.towns import BUS_TOWN
from tests.sim.stage import overlapping

FIXTURES = Path(__file__).with_name("fixtures")
SAVES = sorted([FIXTURES / "format-1.save", *FIXTURES.glob("format-1-*.save")])
TILE_M = 12
each_save = pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)


def stored(path):
    """A save's JSON and its arrays, read as docs/formats.md says and not by our reader."""
    first, _, packed = path.read_bytes().split(b"\n", 2)
    assert first == b"roadsim save 1"
    line, data = zlib.decompress(packed).split(b"\n", 1)
    contents, arrays = json.loads(line), {}
    for entry in contents["arrays"]:
        array = np.frombuffer(data, entry["dtype"], math.prod(entry["shape"]))
        arrays[entry["name"]], data = array, data[array.nbytes :]
    return contents, arrays


def store(path, contents, arrays):
    listed = [{"name": k, "dtype": v.dtype.str, "shape": v.shape} for k, v in arrays.items()]
    line = json.dumps(contents | {"arrays": listed}).encode() + b"\n"
    data = b"".join(array.tobytes() for array in arrays.values())
    path.write_bytes(saves.sealed(zlib.compress(line + data), 1))


def duties(arrays):
    """Each busy police car's target tiles, and each chaser's suspect."""
    targets, suspects = {}, {}
    for car, kind, first, second in arrays["police.duties"].reshape(-1, 4).tolist():
        if kind == Fact1.TARGET:
            targets.setdefault(car, []).append((first, second))
        elif kind == Fact1.SUSPECT and first:
            suspects[car] = first
    return targets, suspects


def situations(path):
    contents, arrays = stored(path)
    maneuvers, (targets, suspects) = arrays["car.maneuver"], duties(arrays)
    arms = np.pad(np.bitwise_count(roadsim.parse_map(contents["map"]).arms), 1)
    junction = arms > 2
    beside_one = np.any([np.roll(junction, by, axis) for by in (-1, 1) for axis in (0, 1)], 0)
    under = tuple((arrays[name] // TILE_M).astype(int) + 1 for name in ("car.y", "car.x"))
    crossing = junction[under] & (maneuvers < Maneuver1.PARKED)
    getaways = arrays["car.id"][arrays["car.role"] == Role1.GETAWAY]
    return {maneuver.name: maneuver.value in maneuvers for maneuver in Maneuver1} | {
        "waypoints": any(len(tiles) > 1 for tiles in targets.values()),
        "a chase": bool(suspects),
        "a getaway in a shift": contents["shift"] and any(s in getaways for s in suspects.values()),
        "in a junction": crossing.any(),
        "in touching junctions": (crossing & beside_one[under]).sum() > 1,
        "turning in a dead end": ((arms[under] == 1) & (maneuvers == Maneuver1.TURN)).any(),
        "in reverse": (arrays["car.speed"] < 0).any(),
        "about to explode": (arrays["car.fuse_s"] > 0).any(),
    }


def test_the_fixtures_hold_every_maneuver_and_each_awkward_place():
    found = [situations(path) for path in SAVES]
    assert len(Maneuver1) == 11
    assert [name for name in found[0] if not any(each[name] for each in found)] == []


@each_save
def test_format_1_is_described_as_it_was_released(path):
    contents, arrays = stored(path)
    assert contents["written_by"] == "1.0.0"
    assert {name: array.dtype.name for name, array in arrays.items()} == ARRAYS_1


@each_save
def test_every_car_is_where_it_was_saved(path):
    arrays, cars = stored(path)[1], roadsim.World.load(path).cars
    by_id = np.argsort(arrays["car.id"])
    for name in ("id", "x", "y", "heading", "speed", "length", "width"):
        assert cars[name].tolist() == arrays[f"car.{name}"][by_id].tolist(), name
    wrecks = arrays["car.maneuver"][by_id] == Maneuver1.WRECK
    assert ((cars["state"] == "wrecked") == wrecks).all()
    assert ((cars["kind"] == "police") == (arrays["car.role"][by_id] == Role1.POLICE)).all()


@each_save
def test_the_police_keep_their_orders_and_their_calls(path):
    (contents, arrays), world = stored(path), roadsim.World.load(path)
    targets, suspects = duties(arrays)
    assert {unit.id for unit in world.police if not unit.free} == {*targets, *suspects}
    for car in targets.keys() - suspects.keys():
        route = world.route_of(car)
        rest = iter(route)
        assert all(tile in rest for tile in targets[car]) and route[-1] == targets[car][-1]
    for car, suspect in suspects.items():
        (wanted,) = world.cars[world.cars["id"] == suspect]
        place = wanted["x"] // TILE_M, wanted["y"] // TILE_M
        assert math.dist(world.route_of(car)[-1], place) < 1.5
    if shift := contents["shift"]:
        calls = [(call["kind"], call["suspect"], call["unit"]) for call in shift["calls"]]
        assert [(call.kind, call.suspect or 0, call.unit or 0) for call in world.calls] == calls


@each_save
def test_everyone_gets_going_again_and_no_bodies_overlap(path):
    world = roadsim.World.load(path)
    roads = [(x, y) for y, x in np.argwhere(world.city.arms).tolist()]
    for unit in world.police:
        if unit.free:  # it would rightly stay parked
            assert world.goto(unit.id, max(roads, key=lambda tile: math.dist(tile, unit.tile)))
    places = {car["id"]: (car["x"], car["y"]) for car in world.cars if car["state"] != "wrecked"}
    waiting, wrecked = set(places), set()
    for _ in range(450):
        world.run(0.2)
        cars = world.cars
        whole = cars[cars["state"] != "wrecked"]
        assert not overlapping(whole), world.time_s
        wrecked |= waiting - set(whole["id"])
        for car, x, y in whole[["id", "x", "y"]].tolist():
            if car in waiting and math.dist((x, y), places[car]) > TILE_M:
                waiting.remove(car)
    # A car beside a burning wreck may be caught in the blast.
    assert waiting == wrecked and len(wrecked) <= 1


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("car.lock", None),
        ("car.novelty", lambda _: np.zeros(3)),
        ("car.speed", lambda old: old.astype(float)),
        ("car.speed", lambda old: old[1:]),
        ("car.speed", lambda old: old[:, None]),
        ("car.x", lambda old: old * np.nan),
        ("car.maneuver", lambda old: old + 1),
        ("signal.amber", lambda old: np.append(old, True)),
        ("world.counts", lambda old: old[:4]),
        ("police.duties", lambda old: old[1:]),
        ("police.duties", lambda old: old + 1),
    ],
)
def test_arrays_that_are_not_format_1s_are_refused_by_name(tmp_path, name, change):
    contents, arrays = stored(FIXTURES / "format-1-lanes.save")
    former = arrays.pop(name, None)
    store(tmp_path / "odd.save", contents, arrays | ({name: change(former)} if change else {}))
    with pytest.raises(roadsim.RoadsimError, match=rf"odd\.save: .*damaged \(its {name} "):
        roadsim.World.load(tmp_path / "odd.save")


def test_every_older_format_has_a_way_to_the_present_one():
    assert sorted(save_formats.UPGRADES) == list(range(1, FORMAT))


def test_an_older_save_goes_through_each_upgrade_in_turn(monkeypatch):
    steps = {1: lambda old: {"x": old["car.x"] / 2}, 2: lambda old: {"east": old["x"] + 1}}
    monkeypatch.setattr(save_formats, "FORMAT", 3)
    monkeypatch.setattr(save_formats, "UPGRADES", steps)
    path = FIXTURES / "format-1.save"
    arrays = saves.decode_save(path.read_bytes(), path).world
    assert arrays["east"].tolist() == (stored(path)[1]["car.x"] / 2 + 1).tolist()


def test_what_a_world_stores_for_good_is_what_the_present_format_describes():
    def stored_by(world):
        return {name: array.dtype.name for name, array in world._game.world._lasting().items()}

    world = roadsim.World(roadsim.load_map("classic"))
    assert stored_by(world) == save_formats.ARRAYS_2
    world.set_phase((int(world.lights["x"][0]), int(world.lights["y"][0])), "east-west")
    assert stored_by(world) == save_formats.ARRAYS_2 | save_formats.HELD_ARRAYS_2
    world = roadsim.World(roadsim.load_map("classic"), trips=500)
    assert stored_by(world) == save_formats.ARRAYS_2 | save_formats.TRIP_ARRAYS_2
    added = stored_by(roadsim.World(roadsim.parse_map(BUS_TOWN))).items() - stored_by(world).items()
    assert dict(added) == save_formats.WALK_ARRAYS_3 | save_formats.BUS_ARRAYS_3


@pytest.mark.parametrize("name", ["format-2.save", "format-3.save"])
def test_later_formats_open_whole_whatever_becomes_of_the_tables(monkeypatch, name):
    path = FIXTURES / name
    arrays = saves.decode_save(path.read_bytes(), path).world
    monkeypatch.setattr(working, "_layout", lambda _: np.zeros(32, np.uint8))
    world = roadsim.World.load(path)
    for name in ("id", "x", "y", "speed"):
        assert (
            world.cars[name].tolist()
            == arrays[f"car.{name}"][np.argsort(arrays["car.id"])].tolist()
        )
    assert {unit.id for unit in world.police if not unit.free} == {*arrays["police.duties"][::4]}
    world.run(20)
    assert not overlapping(world.cars) and world.cars["speed"].mean() > 2


def test_format_3_keeps_its_people_and_riders_under_other_tables_and_all_arrive(monkeypatch):
    path = FIXTURES / "format-3.save"
    arrays = saves.decode_save(path.read_bytes(), path).world
    for module in (working, people):
        monkeypatch.setattr(module, "_layout", lambda _: np.zeros(32, np.uint8))
    world, parts = roadsim.World.load(path), arrays["person.part"]
    assert {1, 3, 7} <= set(parts), "some ride, some walk and some queue"
    stored = zip(
        *(arrays[name][parts >= 3] for name in ("walk.id", "person.x", "person.y")), strict=True
    )
    assert world.people[["id", "x", "y"]].tolist() == sorted(stored)
    world.run(900)
    walks = world.walks[np.isin(world.walks["id"], arrays["walk.id"])]
    assert walks["outcome"].tolist() == ["arrived"] * len(parts)
    assert set(walks["bus"][np.isin(walks["id"], arrays["walk.id"][parts == 1])]) == {"7"}
