"""Scripts, agents and reports at junctions with stages of their own."""

import pytest

import roadsim
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.edits import edited_tiles
from roadsim.rl import SignalsEnv
from roadsim.runtime.storage.orders_file import parse_orders
from tests.sim.towns import cross

MIDDLE = (10, 10)
STAGES = "east-west left", "east-west straight + east-west right", "north-south"
PLAIN = """cars: 0
police: 0
reckless: 0
trips 0,10 to 10,0: 400 an hour
trips 20,10 to 0,10: 400 an hour
"""
POCKET = "lanes 5,10 east: left | straight right"


def city_with(*lines):
    return roadsim.parse_map("\n".join([PLAIN, *lines, "", cross(10)]))


CITY = city_with(f"junction 10,10: lights {', '.join(STAGES)}", POCKET)


def test_a_script_holds_any_stage_however_it_spells_it_and_sees_who_waits_for_which():
    world = roadsim.World(CITY)
    world.set_phase(MIDDLE, "West-East right+east-west straight")
    world.run(90)
    (lights,), stages = world.lights, world.stages(MIDDLE)
    assert lights["phase"] == STAGES[1] and tuple(stages["phase"]) == STAGES
    assert stages["queue"].tolist() == [lights["east_west_queue"], 0, 0] != [0, 0, 0]
    with pytest.raises(roadsim.RoadsimError, match=r'"east-west left", .* or None'):
        world.set_phase(MIDDLE, "east-west")


def test_a_plan_takes_a_green_for_each_stage():
    world = roadsim.World(CITY)
    world.set_plan(MIDDLE, 10, 25, north_south_s=20, offset_s=5)
    assert world.stages(MIDDLE)["green_s"].tolist() == [10, 25, 20]
    assert "north-south 20 s offset 5 s" in world.city.text
    for times_s in ((10, 20), (10, 20, 30, 0, 0)):
        with pytest.raises(roadsim.RoadsimError, match=r"3 stages.*east_west_left_s"):
            world.set_plan(MIDDLE, *times_s)


def test_the_usual_plan_keeps_its_parameters():
    world = roadsim.World(city_with())
    world.set_plan(junction=MIDDLE, north_south_s=20, east_west_s=27)
    assert "lights 27 s 20 s\n" in world.city.text
    world.set_plan(MIDDLE, 9, 8, 7)
    assert "lights 9 s 8 s offset 7 s\n" in world.city.text


def test_a_held_stage_stays_held_when_an_edit_moves_it_and_not_when_it_is_gone():
    world = roadsim.World(CITY)
    world.set_phase(MIDDLE, "north-south")
    world.set("junction 10,10: lights north-south, east, west")
    world.run(60)
    assert world.lights["phase"][0] == "north-south" and world.lights["elapsed_s"][0] > 50
    world.set("junction 10,10: lights north, south, east-west")
    world.run(20)
    assert world.lights["phase"][0] == "east-west"


def test_a_save_and_a_recording_keep_the_stages(tmp_path):
    world = roadsim.World(city_with("junction 10,10: lights east 9, east-west 9, north-south 9"))
    with world.record(tmp_path / "a.rec"):
        world.run(10)  # in an amber through which the east keeps its green
        world.save(tmp_path / "a.save")
        world.run(5)
        after_15_s = world.state_hash()
        world.set(f"junction 10,10: lights {', '.join(STAGES)}")
        world.set_phase(MIDDLE, STAGES[1])
        world.run(15)
    saved, replay = (roadsim.World.load(tmp_path / name) for name in ("a.save", "a.rec"))
    saved.run(5), replay.run(30)
    assert (saved.state_hash(), replay.state_hash()) == (after_15_s, world.state_hash())


def test_an_orders_file_names_a_stage_as_a_map_does():
    (timed,) = parse_orders("5 phase 10,10 West + north  right ; a comment")
    assert str(timed) == "5 phase 10,10 west + north right"
    with pytest.raises(roadsim.RoadsimError, match="is not a phase"):
        parse_orders("5 phase 10,10 east lfet")


def test_an_agent_chooses_among_the_stages_and_sees_the_queue_for_each():
    env = SignalsEnv(CITY, decision_s=90)
    env.reset(seed=1)
    observation = env.step([1])[0]
    assert env.action_space.nvec.tolist() == [3] and observation in env.observation_space
    assert observation[0, 0] == 1 and (observation[0, 3:6] > 0).tolist() == [True, False, False]
    assert SignalsEnv(city_with()).observation_space.shape == (1, 9)


def test_a_street_is_measured_over_all_its_lanes():
    world = roadsim.World(CITY)
    world.run(60)
    streets = world.measure(600)
    (turning,) = streets[(streets["x"] < 10) & (streets["heading"] == "east")]
    assert turning["lanes"] == 2 and turning["flow"] == pytest.approx(400, rel=0.25)


@pytest.mark.parametrize(
    ("line", "tile"),
    [
        ("junction 10,10: lights east, west, north-south", MIDDLE),
        (POCKET, (9, 10)),
        ("lanes 5,10 east: left straight", MIDDLE),
        ("barrier 10,15: bollards", (10, 15)),
        ("zone 9,14 to 11,16: 20 km/h", (10, 15)),
        ("street 15,10 west: 20 km/h", (15, 10)),
    ],
)
def test_a_report_outlines_what_a_line_has_changed(line, tile):
    is_edited = edited_tiles(Experiment(city_with(), city_with(line)))
    assert is_edited[tile[::-1]] and not is_edited[:6].any()
    assert not edited_tiles(Experiment(city_with(line), city_with(line))).any()
