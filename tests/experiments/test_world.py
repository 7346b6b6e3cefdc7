"""Experiments on a running world, through the API."""

import numpy as np
import pandas as pd
import pytest

import roadsim
from roadsim import RoadsimError, World
from tests.cli.runner import roadsim as command
from tests.sim.stage import Watch
from tests.sim.towns import cross, ladder

CAREFUL = "police: 0\ncars: 0\nreckless: 0%\nslow: 0%\n"
MIDDLE = (8, 8)


@pytest.fixture
def crossing():
    world = World(roadsim.parse_map(CAREFUL + cross(8)))
    world.set_flow((0, 8), (16, 8), 600)
    world.set_flow((8, 0), (8, 16), 600)
    return world


@pytest.fixture
def town():
    return World(roadsim.parse_map(f"; Mine\n{CAREFUL}trips: 900 an hour\n\n{ladder()}\n"))


def test_an_added_trip_keeps_its_id_among_the_maps_own_and_arrives(town):
    added = []
    for _ in range(12):
        town.run(0.35)
        added.append(town.add_trip((1, 1), (17, 5)))
    assert np.isnan(town.trips["end_s"]).all()
    town.run(120)
    trips = pd.DataFrame(town.trips).set_index("id")
    assert trips.due_s.is_monotonic_increasing and list(trips.index) == [*range(1, len(trips) + 1)]
    mine = trips.loc[added]
    assert (mine.outcome == "arrived").all() and (mine.to_x == 17).all() and mine.meters.min() > 190


def test_a_streets_figures_agree_with_the_trips_that_drove_it():
    world = World(roadsim.parse_map(CAREFUL + "street 3,0: Long Road\n" + "-" * 40))
    world.set_flow((0, 0), (39, 0), 900)
    world.run(60)
    streets = pd.DataFrame(world.measure(400)).set_index("heading")
    east, trips = streets.loc["east"], world.trips[world.trips["end_s"] > 60]
    assert east["name"] == "Long Road" and east.queue == 0
    assert east.flow == pytest.approx(len(trips) * 9, rel=0.1)
    assert east.speed == pytest.approx(480 / (trips["end_s"] - trips["start_s"]).mean(), rel=0.1)
    assert east.flow == pytest.approx(3.6 * east.density * east.speed)
    assert streets.loc["west"].flow == 0 and east.meters == pytest.approx(480, abs=25)


def test_held_lights_stay_and_show_their_queue_until_they_are_let_go(crossing):
    crossing.set_phase(MIDDLE, "north-south")
    crossing.run(90)
    (lights,) = crossing.lights
    assert (lights["phase"], lights["north_south_queue"]) == ("north-south", 0)
    assert lights["east_west_queue"] == crossing.measure()["queue"].max() > 6
    crossing.set_phase(MIDDLE, None)
    crossing.run(15)
    assert crossing.lights["phase"][0] == "east-west"


def test_however_the_phase_is_thrown_about_there_is_amber_and_nobody_touches(crossing):
    watch, dice, shown = Watch(crossing._game.world), np.random.default_rng(1), []

    def meddle():
        shown.append(crossing.lights[["phase", "amber"]].item())
        crossing.set_phase(MIDDLE, str(dice.choice(["east-west", "north-south"])))

    watch.run(150, each=meddle)
    changes = [at for at in range(1, len(shown)) if shown[at][0] != shown[at - 1][0]]
    assert len(changes) > 10 and all(amber for at in changes for _, amber in shown[at - 14 : at])
    assert not any(amber for at in changes for _, amber in shown[at : at + 14])


def test_a_plan_shares_the_green_as_asked_and_moves_no_car(crossing):
    crossing.run(30)
    cars = crossing.cars
    crossing.set_plan(MIDDLE, 21, 3, offset_s=4)
    assert np.array_equal(cars, crossing.cars)
    crossing.run(30)
    shown = [crossing.run(1) or crossing.lights[["phase", "amber"]].item() for _ in range(60)]
    assert shown.count(("east-west", False)) == 42 and shown.count(("north-south", False)) == 6


def test_a_closed_street_empties_and_fills_again_when_it_opens(town):
    def flow():
        streets = town.measure(100)
        return streets["flow"][(streets["y"] == 3) & (streets["x"] < 9) & (streets["x"] > 0)].sum()

    text = town.city.text
    town.set_flow((17, 2), (0, 2), 500)
    town.close_street((4, 3))
    town.run(30)
    closed = flow()
    town.open_street((4, 3))
    assert flow() > closed + 100 and text.startswith("; Mine\n")
    assert roadsim.parse_map(town.city.text).settings == town.city.settings


def experiment_on(world):
    for order, *arguments in (
        (world.add_trip, (1, 1), (17, 5)),
        (world.set_flow, (2, 2), (12, 4), 123.4),
        (world.set_phase, (9, 3), "north-south"),
        (world.close_street, (4, 0)),
        (world.put, (9, 1), "+-- -"),
        (world.set, "street 12,6: Rue d'Été, 30 km/h"),
        (world.open_street, (4, 0)),
        (world.set_plan, (9, 3), 12.5, 8),
    ):
        world.run(4.15)
        order(*arguments)
    world.run(10)


@pytest.mark.parametrize("start_s", [0, 7])
def test_every_experiment_is_recorded_and_replayed(town, tmp_path, start_s):
    town.run(start_s)
    with town.record(tmp_path / "r.rec"):
        experiment_on(town)
    done = command("run", tmp_path / "r.rec", "--json")
    assert done.code == 0 and done.json["state_hash"] == town.state_hash()


def test_a_save_keeps_edits_comments_and_held_lights(town, tmp_path):
    experiment_on(town)
    town.set_phase((9, 3), "east-west")
    town.save(tmp_path / "s.save")
    resumed = World.load(tmp_path / "s.save")
    for world in (town, resumed):
        world.run(40)
    assert resumed.state_hash() == town.state_hash() and resumed.city.text == town.city.text
    assert len(town.trips) == town.trips["id"].max()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.set_phase((4, 0), "east-west"), "no lights at 4,0"),
        (lambda world: world.set_phase((9, 3), "green"), "a phase is"),
        (lambda world: world.set_plan((9, 3), 0, 10), "a green"),
        (lambda world: world.set_flow((1, 1), (99, 1), 5), "off the map"),
        (lambda world: world.set_flow((1, 1), (2, 1), -5), "per_hour"),
        (lambda world: world.close_street((1, 1)), "no road"),
        (lambda world: world.put((1, 1), 7), "takes a str"),
        (lambda world: world.set("polise: 3"), "police"),
    ],
)
def test_a_wrong_order_is_explained_and_changes_nothing(town, call, words):
    before = town.state_hash(), town.city.text
    with pytest.raises(RoadsimError, match=words):
        call(town)
    assert (town.state_hash(), town.city.text) == before


def test_a_shift_allows_no_experiments():
    world = World(roadsim.load_map("classic"), mode="dispatch")
    with pytest.raises(RoadsimError, match="fixed during a shift"):
        world.put((0, 0), "t")
