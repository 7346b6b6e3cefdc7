"""The calls of free play."""

from roadsim.city.grid import center_of
from roadsim.games.dispatch.calls import CallKind
from roadsim.games.incidents import MOST_OPEN, OPEN_S, Incidents
from roadsim.mapfile.reader import parse_city
from roadsim.sim.events import Event, EventKind
from roadsim.sim.orders import Goto
from roadsim.sim.world import Simulation

TOWN = """\
police: 1
cars: 0
+------+......
|111P44|..+-+.
|222555|..|1|.
+------+..+-+.
"""


def play(world, incidents, seconds, every_steps=20, is_quiet=False):
    """Returns the calls that were open, by their number, and the news."""
    calls, news = {}, incidents.hear(world.frame, [], is_quiet)
    for _ in range(seconds * 20 // every_steps):
        world.step(every_steps)
        news += incidents.hear(world.frame, world.take_events(), is_quiet)
        calls |= {c.id: (c.title, c.tile, c.opened_s) for c in incidents.open_in(world.frame)}
    return calls, [each.text for each in news]


def world_of(text=TOWN):
    return Simulation(parse_city(text))


def test_calls_follow_from_the_seed_whatever_the_frame_rate_and_are_never_on_an_island():
    calls, news = play(world_of(), Incidents(1), 600, 100)
    assert len(calls) == len(news) == 8 and all(tile[0] < 8 for _, tile, _ in calls.values())
    assert play(world_of(), Incidents(1), 600, 400)[0] == calls
    assert play(world_of(), Incidents(2), 600, 400)[0] != calls


def test_a_car_that_is_sent_deals_with_a_call_which_the_past_still_shows():
    world, incidents = world_of(), Incidents(1)
    play(world, incidents, 21)
    then, (call,) = world.frame, incidents.open_in(world.frame)
    world.apply(Goto(1, call.tile))
    assert incidents.open_in(world.frame)[0].units == [1]
    assert play(world, incidents, 50)[1] == [f"{call.title}: dealt with"]
    assert not incidents.open_in(world.frame) and incidents.open_in(then) == (call,)
    incidents.forget_after(then.time_s)
    assert not incidents.open_in(world.frame)[0].is_attended


def test_an_ignored_call_goes_without_a_word():
    world, incidents = world_of(), Incidents(1)
    _, news = play(world, incidents, 25 + round(OPEN_S), 100)
    assert all(text.endswith("reported") for text in news)
    assert 1 not in [call.id for call in incidents.open_in(world.frame)]


def test_none_opens_while_it_is_quiet_or_with_no_police():
    assert play(world_of(), Incidents(1), 30, 100, is_quiet=True) == ({}, [])
    assert play(world_of(TOWN.replace("police: 1", "police: 0")), Incidents(1), 30, 100) == ({}, [])


def test_a_pile_up_is_one_call_and_many_crashes_do_not_fill_the_screen():
    world, incidents = world_of("police: 1\ncars: 0\n" + "-" * 40), Incidents(1)
    crashes = [Event(0, EventKind.CRASH, *center_of((x, 0))) for x in (2, 3, 10, 20, 30)]
    incidents.hear(world.frame, crashes)
    calls = incidents.open_in(world.frame)
    assert [call.tile[0] for call in calls] == [2, 10, 20] and len(calls) == MOST_OPEN
    assert {call.kind for call in calls} == {CallKind.CRASH}
