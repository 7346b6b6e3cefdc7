import random
import tracemalloc

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Setup
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Road
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.plan import Plan, read_plan
from roadsim.sim.orders import Goto, Nuke

TOWN = """\
police: 1
cars: 4
trips: 900 an hour
+------+------+
|111111|222222|
|......|......|
|111P11|444444|
+------+------+
"""
LINK = Road(RoadKind.TWO_WAY, (0, 2), (7, 2))


def begun(**options):
    return Timeline(Plan(parse_city(TOWN), Setup()).start(), **options)


def run(timeline, steps):
    for _ in range(steps):
        timeline.step()


def shown_at(timeline, step):
    while not timeline.approach(step):
        pass
    return timeline.shown.state_hash()


def test_the_past_is_shown_exactly_as_it_was_through_orders_and_edits():
    timeline, hashes = begun(), []
    draft = Draft(timeline)
    deeds = {
        0: lambda: timeline.do(lambda game: game.give(Goto(1, (14, 4)))),
        40: lambda: timeline.do(lambda game: game.give(Nuke(3))),
        55: lambda: draft.build(LINK),
        57: lambda: timeline.do(lambda game: game.give(Goto(1, (3, 2)))),
        135: draft.undo,
    }
    for step in range(200):
        deeds.get(step, list)()
        hashes.append(timeline.live.state_hash())
        timeline.step()
    present = timeline.live.state_hash()
    for step in [*deeds, *random.Random(1).sample(range(200), 8), 0]:
        assert shown_at(timeline, step) == hashes[step]
    for expected in [*hashes[1:], present]:
        timeline.step()
        assert timeline.shown.state_hash() == expected
    assert not timeline.span.is_past


def test_play_goes_on_from_the_past_and_later_edits_can_be_brought_back(tmp_path):
    timeline = begun()
    draft, game = Draft(timeline), timeline.live
    with Recorder(tmp_path / "a.orders").following(game):
        run(timeline, 50)
        draft.build(LINK)
        run(timeline, 50)
        past = shown_at(timeline, 30)
        with pytest.raises(RoadsimError, match="the past"):
            timeline.do(lambda game: game.give(Nuke(3)))
        assert draft.play_on() and game.state_hash() == past and not game.city.is_road((3, 2))
        run(timeline, 30)
        draft.undo()
        assert game.city.is_road((3, 2)) and timeline.span.last_step == 60
    for name in ("a.orders", "a-2.orders"):
        replay = read_plan(tmp_path / name).start()
        replay.step(100)
        assert replay.replay_agrees


def test_a_ranked_shift_can_be_looked_back_on_but_not_played_again():
    timeline = Timeline(read_plan("harbor", mode="dispatch").start())
    run(timeline, 20)
    shown_at(timeline, 5)
    with pytest.raises(RoadsimError, match="ranked shift"):
        timeline.resume()


def test_two_minutes_stay_within_reach_in_bounded_memory():
    world_bytes = sum(array.nbytes for array in begun().live.snapshot().world.values())
    timeline = begun(most_bytes=12 * world_bytes)
    run(timeline, 4000)
    tracemalloc.start()
    run(timeline, 1000)
    kept_bytes = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept_bytes < 25 * world_bytes, "a keyframe every two seconds would take that much"
    first, last, *_ = timeline.span
    assert 2400 <= last - first <= 3600
    shown_at(timeline, 0)
    assert timeline.shown.world.steps == first


def test_it_tells_the_very_moment_that_it_went_back_to():
    timeline = begun()
    run(timeline, 100)
    shown_at(timeline, 60)
    assert timeline.went_back_to_s is None
    timeline.resume()
    run(timeline, 5)
    assert timeline.went_back_to_s == pytest.approx(3)
    timeline.start_afresh()
    run(timeline, 5)
    assert timeline.went_back_to_s == 0
