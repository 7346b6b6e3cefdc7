from pathlib import Path

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Setup
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Goto, SetTraffic
from tests.games.towns import FAR_CORNER, TOWN, WITH_ISLAND, new_game, new_shift, town


def nuke_times(game):
    return [round(e.time_s, 2) for e in game.take_events() if e.kind == EventKind.NUKED]


def test_scheduled_orders_are_given_on_time_within_one_long_step():
    game = new_game()
    game.schedule(parse_orders("0 nuke 5\n1.35 nuke 9\n99 nuke 11"))
    game.step(100)
    assert nuke_times(game) == [0, 1.35]
    assert game.orders_waiting == 1


def test_an_order_that_cannot_be_given_is_a_warning_and_the_rest_go_on():
    game = new_game(WITH_ISLAND)
    text = "1 nuke 999\n1 goto 9 1,0\n1 goto 1 2,10\n2 nuke 9"
    game.schedule(parse_orders(text, Path("run.orders")))
    game.step(50)
    gone, civilian, island = game.take_warnings()
    assert gone.startswith('run.orders:1: skipped "1 nuke 999": ')
    assert civilian.startswith("run.orders:2: ") and "police" in civilian
    assert island.startswith("run.orders:3: ") and "no route" in island
    assert nuke_times(game) == [2]


def test_a_schedule_given_again_repeats_nothing():
    game, orders = new_game(), parse_orders("0.5 goto 1 1,8\n1 then 1 17,8\n2 nuke 9")
    game.schedule(orders)
    game.step(20)
    game.schedule(orders)
    assert game.world.duty(1).targets == ((1, 8), (17, 8))
    assert game.orders_waiting == 1


def test_a_copy_has_the_same_future_and_a_life_of_its_own():
    game = new_shift(auto=True)
    game.schedule(parse_orders("12 nuke 9"))
    game.step(203)
    twin, rival, before = game.copy(), game.copy(), game.state_hash()
    rival.give(Goto(1, FAR_CORNER))
    for other in (twin, rival):
        other.step(200)
    assert game.state_hash() == before
    game.step(200)
    assert game.state_hash() == twin.state_hash() != rival.state_hash()


def test_traffic_cannot_be_sent_home_during_a_shift():
    with pytest.raises(RoadsimError, match="fixed during a shift"):
        new_shift().give(SetTraffic(0))


def test_a_reload_keeps_the_clock_and_the_shift():
    game = new_shift()
    game.step(100)
    calls = [call.id for call in game.shift.calls]
    game.reload(town(TOWN.replace("tg~gt", "ttttt")))
    assert "~" not in "".join(game.city.rows)
    assert game.world.steps == 100 and [call.id for call in game.shift.calls] == calls != []


@pytest.mark.parametrize("edited", ["111\n222", "╔═══╗\n╚═══╝", TOWN.replace("╬", "g")])
def test_a_reload_leaves_no_call_out_of_reach(edited):
    game = new_shift(auto=True)
    game.step(400)
    game.reload(town(edited))
    game.step(400)
    state = game.shift.state
    for call in [*state.calls, *state.bookings]:
        assert game.world.distance_field(state.base)[call.tile[1], call.tile[0]] >= 0
    assert game.copy().state_hash() == game.state_hash()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("cars", -1),
        ("cars", 10**9),
        ("cars", 2.5),
        ("trips", -1),
        ("police", True),
        ("reckless", float("nan")),
        ("reckless", 30),
        ("seed", 2**63),
        ("seed", None),
        ("mode", "race"),
        ("auto", True),
        ("shift_s", float("inf")),
    ],
)
def test_an_absurd_setup_is_refused_by_name(field, value):
    with pytest.raises(RoadsimError, match=f"^{field} "):
        Setup(**{field: value})
