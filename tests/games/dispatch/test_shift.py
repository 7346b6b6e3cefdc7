import numpy as np
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import center_of, tile_at
from roadsim.games.dispatch.calls import (
    CRASH_POINTS,
    MISSED_POINTS,
    NUKE_POINTS,
    TERMS,
    Booking,
    CallKind,
)
from roadsim.sim.events import Event, EventKind
from roadsim.sim.orders import Goto, Nuke
from roadsim.sim.vehicles import Role
from tests.games.towns import FAR_CORNER, WITH_ISLAND, new_shift, run_until

BREAK_IN, SPEEDER, GETAWAY, CRASH = CallKind


def shift_with(kind=None, escalates=False, **setup):
    """A game whose only call, if any, has just opened far from the station."""
    game = new_shift(**{"cars": 10, "shift_s": 600, **setup})
    game.shift.state.bookings = [Booking(0, kind, FAR_CORNER, escalates)] if kind else []
    game.step(5)
    return game


def crash(game, car, other, tile=FAR_CORNER):
    game.shift.hear([Event(game.world.time_s, EventKind.CRASH, *center_of(tile), car, other)])
    game.step(5)


def test_a_shift_gets_busier_and_has_every_kind_of_call():
    for seed in range(5):
        bookings = new_shift(seed=seed).shift.state.bookings
        lulls_s = np.diff([booked.time_s for booked in bookings])
        assert lulls_s[:8].mean() > 1.1 * lulls_s[-8:].mean()
        assert {booked.kind for booked in bookings} == {BREAK_IN, SPEEDER, GETAWAY}


def test_the_booked_calls_depend_on_the_seed_and_not_on_the_play_or_the_traffic():
    def calls_faced(**setup):
        game, faced = new_shift(shift_s=90, **setup), {}
        while not game.shift.over:
            game.step(5)
            faced |= {c.opened_s: c.tile for c in game.shift.calls if c.kind is BREAK_IN}
        booked = new_shift(shift_s=90, **setup).shift.state.bookings
        assert set(faced.values()) <= {booking.tile for booking in booked} and faced
        return [(booking.time_s, booking.kind) for booking in booked]

    assert calls_faced() == calls_faced(auto=True) == calls_faced(cars=5) != calls_faced(seed=2)


def test_no_call_is_ever_on_an_island():
    game = new_shift(WITH_ISLAND, cars=40, shift_s=120)
    crash(game, 20, 21, (2, 10))
    while not game.shift.over:
        assert all(call.tile[1] < 9 for call in game.shift.calls)
        game.step(20)
    assert game.shift.report().calls > 6


def test_a_quicker_answer_scores_more():
    def score_after_dithering(steps):
        game = shift_with(BREAK_IN, cars=0)
        game.shift.calls[0].allowed_s = game.shift.calls[0].left_s = 90
        game.step(steps)
        game.answer(1)
        run_until(game, lambda: not game.shift.calls, 90)
        assert game.shift.report().answered == 1
        reached_s = game.world.time_s - TERMS[BREAK_IN].work_s
        assert game.shift.report().mean_response_s == pytest.approx(reached_s, abs=0.3)
        return game.shift.score

    worth = TERMS[BREAK_IN].points
    assert worth > score_after_dithering(0) > score_after_dithering(200) > worth / 2


def test_a_call_knows_who_is_coming_however_they_were_sent():
    game = shift_with(BREAK_IN)
    (call,) = game.shift.calls
    game.give(Goto(2, FAR_CORNER))
    assert call.units == [2]
    game.give(Goto(2, (17, 0)))
    assert call.units == []
    assert game.answer(call.id, 3) == 3 and call.units == [3]


@pytest.mark.parametrize(("kind", "role"), [(SPEEDER, Role.SPEEDER), (GETAWAY, Role.GETAWAY)])
def test_a_suspect_is_a_car_in_the_traffic_that_two_cars_often_catch(kind, role):
    def pay(seed):
        game = shift_with(kind, seed=seed)
        (call,) = game.shift.calls
        assert game.world.car(call.suspect)["role"] == role
        assert game.world.duty(game.answer(call.id)).suspect == call.suspect
        game.answer(call.id)
        run_until(game, lambda: call not in game.shift.calls, 200)
        return sum(n.points for n in game.shift.take_news() if n.text == f"{call.title} caught")

    assert any(pay(seed) >= TERMS[kind].points / 2 for seed in range(8))


@pytest.mark.parametrize("police", [1, 2])
def test_it_takes_two_cars_to_hem_a_getaway_in(police):
    game = shift_with(GETAWAY, cars=0, police=police)
    (call,) = game.shift.calls
    for car in game.world.police_ids:
        game.answer(call.id, car)
    run_until(game, lambda: not call.suspect or call not in game.shift.calls, 200)
    news = [each.text for each in game.shift.take_news()]
    assert ("The getaway is hemmed in" in news) == (police == 2)


def test_an_ignored_call_costs_and_its_suspect_calms_down():
    game = shift_with(SPEEDER)
    (call,) = game.shift.calls
    call.left_s, suspect = 2, call.suspect
    car = game.answer(call.id)
    game.step(45)
    assert (game.shift.score, game.shift.report().missed) == (MISSED_POINTS, 1)
    assert game.world.car(suspect)["role"] == Role.CAREFUL and game.world.duty(car).free


def test_an_ignored_break_in_may_become_a_getaway_that_never_pays_better():
    game = shift_with(BREAK_IN, escalates=True)
    run_until(game, lambda: game.shift.report().missed, 120)
    (call,) = game.shift.calls
    assert call.kind is GETAWAY and call.suspect
    assert game.shift.score + call.points <= TERMS[BREAK_IN].points / 2


def test_empty_streets_still_have_break_ins():
    assert [call.kind for call in shift_with(SPEEDER, cars=0).shift.calls] == [BREAK_IN]


def test_a_pile_up_between_civilians_is_one_call():
    game = shift_with()
    crash(game, 8, 9)
    crash(game, 10, 8)
    assert [(call.kind, call.tile) for call in game.shift.calls] == [(CRASH, FAR_CORNER)]
    assert game.shift.score == 0


@pytest.mark.parametrize("victim", range(4, 7))
def test_a_call_is_answered_though_a_wreck_blocks_its_tile(victim):
    game = shift_with(cars=6, auto=True)
    game.give(Nuke(victim))
    wreck = game.world.car(victim)
    game.shift.state.bookings = [Booking(0, BREAK_IN, tile_at(wreck["x"], wreck["y"]), False)]
    game.shift.state.trip_s = 60
    run_until(game, lambda: game.shift.report().answered, 90)


def test_reckless_traffic_makes_crash_calls_by_itself():
    game = shift_with(cars=50, reckless=1, shift_s=900)
    run_until(game, lambda: any(call.kind is CRASH for call in game.shift.calls), 900)


def test_a_crash_that_the_police_cause_costs_and_earns_no_call():
    game = shift_with()
    crash(game, 1, 9)
    assert (game.shift.score, game.shift.calls) == (CRASH_POINTS, [])


def test_a_nuked_bystander_costs_and_so_does_what_the_blast_wrecks():
    game = shift_with(cars=1)
    car = game.world.car(4)
    tile = tile_at(car["x"], car["y"])
    game.give(Nuke(4))
    game.step(5)
    assert game.shift.score == NUKE_POINTS
    crash(game, 77, 78, tile)
    assert game.shift.score == NUKE_POINTS + CRASH_POINTS == -game.shift.report().damage
    assert not game.shift.calls


def test_a_nuked_suspect_is_no_arrest():
    game = shift_with(GETAWAY, cars=1)
    game.give(Nuke(game.shift.calls[0].suspect))
    game.step(5)
    assert (game.shift.score, game.shift.report().answered, game.shift.calls) == (
        MISSED_POINTS,
        0,
        [],
    )


def test_the_score_is_final_when_the_shift_ends():
    game = new_shift(auto=True, shift_s=45.1)
    game.step(round(game.shift.left_s * 20))
    report = game.shift.report()
    assert game.shift.over and not game.shift.calls
    assert not {Role.SPEEDER, Role.GETAWAY} & set(game.world.cars["role"].tolist())
    game.give(Nuke(game.world.police_ids[0]))
    game.step(200)
    assert game.shift.report() == report


def test_the_report_gives_the_mean_and_the_90th_percentile():
    shift = new_shift().shift
    assert shift.report().mean_response_s is None
    shift.state.responses_s = [10.0] * 9 + [20.0, 100.0]
    assert shift.report()[-2:] == (19.09, 20)


def test_doing_nothing_scores_far_below_the_automatic_dispatcher():
    idle, auto = new_shift(), new_shift(auto=True)
    most_waiting = 0
    while not auto.shift.over:
        auto.step(100)
        most_waiting = max(most_waiting, len(auto.shift.calls))
    idle.step(auto.world.steps)
    assert idle.shift.score < 0 and auto.shift.score > 1000
    assert auto.world.police_count <= most_waiting < 10


@pytest.mark.parametrize(
    ("text", "police", "words"), [("111", None, "road tiles"), ("╔═══╗\n╚═══╝", 0, "police car")]
)
def test_a_shift_needs_roads_and_police(text, police, words):
    with pytest.raises(RoadsimError, match=words):
        new_shift(text, police=police)
