import os
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.runtime.plan import read_plan
from roadsim.runtime.storage import saves
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.runtime.storage.save_formats import FORMAT
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.vehicles import Activity
from tests.games.towns import TOWN, new_game, new_shift, run_until

FIXTURES = Path(__file__).with_name("fixtures")
AVENUE = "slow: 40%\n\n╔" + "═" * 30 + "╗\n╚" + "═" * 30 + "╝"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my café.save"


def assert_resumes_exactly(game, path):
    game.save(path)
    resumed = read_plan(path).start()
    assert resumed.state_hash() == game.state_hash()
    game.take_events()
    for each in (game, resumed):
        each.step(600)
    assert resumed.state_hash() == game.state_hash()
    assert resumed.world.mean_speed_mps == game.world.mean_speed_mps
    assert resumed.take_events() == game.take_events()
    return resumed


def refusal(path):
    with pytest.raises(RoadsimError) as raised:
        read_plan(path).start()
    assert path.name in str(raised.value)
    return str(raised.value)


def test_a_game_resumes_exactly_in_mid_overtake(path):
    game = new_game(AVENUE, cars=8)
    run_until(game, lambda: Activity.OVERTAKING in game.world.cars["activity"], 900)
    assert_resumes_exactly(game, path)


@pytest.mark.parametrize("steps_after", [0, 1, 8])
def test_a_shift_resumes_exactly_in_mid_explosion(path, steps_after):
    game = new_shift(auto=True, reckless=0.3, cars=40)
    game.step(502)
    game.give(
        Nuke(int(game.world.cars["id"][game.world.cars["activity"] != Activity.WRECKED].max()))
    )
    game.step(steps_after)
    assert assert_resumes_exactly(game, path).shift.report() == game.shift.report()
    assert game.shift.report().damage + game.shift.report().missed > 0


def test_a_save_keeps_the_orders_that_are_still_to_come(path):
    game = new_game()
    game.schedule(parse_orders("1 nuke 8\n5 nuke 9"))
    game.step(20)
    game.save(path)
    resumed = read_plan(path).start()
    resumed.step(200)
    assert [e.car for e in resumed.take_events() if e.kind == EventKind.NUKED] == [9]


def test_a_save_needs_neither_its_map_file_nor_the_maps_art(tmp_path, path):
    files = {tmp_path / "mine.map": "palette: mine.hex\n" + TOWN.split("\n", 1)[1]}
    files[tmp_path / "mine.hex"] = "000000\n"
    for file, text in files.items():
        file.write_text(text, "utf-8")
    game = read_plan(tmp_path / "mine.map").start()
    game.save(path)
    assert read_plan(path).city.settings.palette.name == "mine.hex"
    for file in files:
        file.unlink()
    city = read_plan(path).start().city
    assert (city.name, city.rows, city.settings.palette) == ("mine", game.city.rows, None)


def test_any_cut_or_changed_byte_is_refused_by_name(path):
    new_game(cars=2).save(path)
    whole = path.read_bytes()
    for at in [*range(90), *range(90, len(whole), 97), len(whole) - 1]:
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            path.write_bytes(content)
            assert "damaged" in refusal(path) or "newer" in refusal(path)


def test_a_newer_save_asks_for_a_newer_roadsim(path):
    path.write_bytes(b"roadsim save %d\nwho knows" % (FORMAT + 1))
    assert "Upgrade" in refusal(path)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'"dtype":"<', b'"dtype":"O'),
        (b'"shape":[', b'"shape":[2000000000,'),
        (b'"shape":[', b'"shape":[2,'),
        (b'"mode":"dispatch"', b'"mode":"sandbox"'),
        (b'"seed":1', b'"seed":-1'),
        (b'"base":[', b'"base":[40'),
        (b'"score":0', b'"score":"many"'),
        (b'"scheduled":"', b'"scheduled":"soon'),
        (b'"map":"', b'"map":"?'),
    ],
)
def test_a_right_checksum_does_not_excuse_wrong_contents(path, before, after):
    new_shift().save(path)
    inflated = zlib.decompress(path.read_bytes().split(b"\n", 2)[2])
    assert before in inflated
    path.write_bytes(saves.sealed(zlib.compress(inflated.replace(before, after, 1))))
    assert "damaged" in refusal(path)


def test_arrays_that_do_not_belong_to_the_map_are_refused(path):
    saved = new_game().snapshot()
    wild = {name: np.full_like(array, 127) for name, array in saved.world.items()}
    for world in (wild, {}, new_game(AVENUE).snapshot().world):
        path.write_bytes(saves.encode_save(replace(saved, world=world)))
        assert "damaged" in refusal(path)


def test_a_full_disk_leaves_the_former_save_whole(path, monkeypatch):
    game = new_game()
    game.save(path)
    former = game.state_hash()
    game.step(5)

    def no_room(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(RoadsimError, match="No space left"):
        game.save(path)
    assert read_plan(path).start().state_hash() == former
    assert list(path.parent.iterdir()) == [path]


def test_a_save_of_format_1_always_opens():
    game = read_plan(FIXTURES / "format-1.save").start()
    assert (game.city.name, game.world.steps, game.orders_waiting) == ("Testville", 608, 1)
    assert game.world.car(9)["activity"] == Activity.WRECKED
    answered = game.shift.report().answered
    game.step(1800)
    assert game.shift.over and game.shift.report().answered > answered
    assert np.count_nonzero(game.world.cars["speed"] > 1) >= 3
