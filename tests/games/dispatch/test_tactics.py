import math
import pickle
import random
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

import roadsim
from roadsim.city.grid import BUILDINGS, center_of, tile_at
from roadsim.games.dispatch.beats import resume_beats
from roadsim.games.dispatch.calls import ON_SCENE_M, SAFE_POINTS, TERMS, Booking
from roadsim.games.dispatch.career import CAREER
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.sim.duty import Task
from roadsim.sim.orders import Block, Goto, Patrol, Post, Stop, Then
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.games.dispatch.strategies import play_career, work
from tests.games.dispatch.test_shift import BREAK_IN, GETAWAY, crash, shift_with
from tests.games.towns import run_until
from tests.sim.towns import ladder, random_city, real_town

JUNCTIONS = {(x, y) for x in range(0, 19, 6) for y in (0, 4, 8)}
WORK_S = TERMS[BREAK_IN].work_s


def on_the_scene():
    game = shift_with(BREAK_IN, cars=0, difficulty="easy")
    (call,), car = game.shift.calls, game.answer(1)
    run_until(game, lambda: call.is_attended, 60)
    return game, call, car


def test_a_call_keeps_its_car_on_the_scene_while_its_clock_stands_still():
    game, call, car = on_the_scene()
    left_s, points = call.left_s, call.points
    game.step(round(20 * (WORK_S - 1)))
    assert call.left_s == left_s and call.units == [car] and not game.world.duty(car).free
    assert game.shift.score == 0
    game.step(25)
    assert game.shift.score == points and game.world.duty(car).idle
    there = game.world.car(car)
    assert math.dist((there.x, there.y), center_of(call.tile)) < 30


def test_a_call_that_is_left_half_done_runs_down_again():
    game, _, car = on_the_scene()
    game.give(Goto(car, (17, 0)))
    run_until(game, lambda: not game.shift.calls, 90)
    assert game.shift.report().missed == 1


def test_a_car_works_its_queued_calls_in_turn():
    game, _, car = on_the_scene()
    game.shift.state.bookings = [Booking(0, BREAK_IN, (3, 4), False)]
    game.give(Then(car, (3, 4)))
    run_until(game, lambda: game.shift.report().answered == 2, 2 * WORK_S + 35)


@pytest.mark.parametrize("order", [Post(2, (9, 8)), Patrol(2, ((9, 8), (15, 4)))])
def test_a_car_goes_back_to_its_beat_after_a_call_but_not_after_another_order(order):
    game = shift_with(BREAK_IN, cars=0, difficulty="easy")
    game.give(order)
    beat = game.world.duty(2)
    game.answer(1, 2)
    run_until(game, lambda: game.shift.report().answered, 90)
    assert game.world.duty(2).task == beat.task
    assert {*game.world.duty(2).targets} == {*beat.targets}
    game.give(Stop(2))
    game.shift.state.bookings = [Booking(0, BREAK_IN, (3, 4), False)]
    game.step(5)
    game.answer(2, 2)
    run_until(game, lambda: game.shift.report().answered == 2, 90)
    assert game.world.duty(2).idle


def test_a_patrol_goes_on_from_the_nearest_waypoint_that_it_can_reach():
    world = Simulation(parse_city("street 13,0: closed\n" + ladder()), cars=0, police=1)
    near, far = world._police.guidance.tile_under(0), (18, 6)
    resume_beats(world, SimpleNamespace(beats={1: [(13, 0), far, near]}))
    assert world.duty(1).targets == (near, far)


def test_a_speeder_that_a_post_spots_is_a_call_that_pays():
    game = shift_with(cars=6, reckless=0.5)
    for car, tile in enumerate([(3, 0), (15, 8), (9, 4)], 1):
        game.give(Post(car, tile))
    run_until(game, lambda: "Speeder caught" in [n.text for n in game.shift.take_news()], 200)


@pytest.mark.parametrize(("order", "bonus"), [(Goto, 0), (Block, SAFE_POINTS)])
def test_a_roadblock_makes_a_crash_scene_safe_and_stays(order, bonus):
    game = shift_with(cars=0)
    crash(game, 8, 9, (9, 4))
    game.give(order(1, (9, 4)))
    run_until(game, lambda: game.shift.report().answered, 60)
    assert 80 <= game.shift.score - bonus <= 160
    assert (game.world.duty(1).task == Task.BLOCK) == bool(bonus)


def test_a_getaway_leaves_from_its_alarm_and_is_missed_when_it_is_out_of_town():
    game = shift_with(GETAWAY, cars=0)
    (call,) = game.shift.calls
    car = game.world.car(call.suspect)
    assert game.city.tiles[call.alarm[::-1]] in BUILDINGS
    assert math.dist((car.x, car.y), center_of(call.alarm)) < 13
    way_out = call.way_out[-1]
    run_until(game, lambda: not game.shift.calls, 120)
    assert math.dist(tile_at(call.x, call.y), way_out) <= 1 and game.shift.report().missed == 1
    run_until(game, lambda: game.world.car_count == 3, 150)


def test_a_roadblock_in_its_way_is_on_the_call_and_mostly_catches_it():
    def score(seed):
        game = shift_with(GETAWAY, cars=0, seed=seed)
        (call,) = game.shift.calls
        ahead = call.way_out[12:]
        game.give(Block(1, next(b for a, b in pairwise(ahead) if a in JUNCTIONS)))
        assert call.units == [1]
        run_until(game, lambda: not game.shift.calls, 200)
        return game.shift.score

    assert sum(score(seed) == TERMS[GETAWAY].points for seed in range(8)) >= 5


def test_a_shift_with_every_tactic_resumes_exactly():
    world = roadsim.World(roadsim.load_map("classic"), mode="dispatch", police=4, reckless=0.3)
    world._game.schedule(parse_orders("1 block 1 7,11\n2 patrol 2 4,2 12,6 4,10\n3 post 3 13,11"))
    world._game.shift.state.bookings[1].kind = GETAWAY
    world.nuke(20)
    for _ in range(8):
        world.run(7.35)
        twin = pickle.loads(pickle.dumps(world))
        for each in (world, twin):
            each.run(6)
        assert world.state_hash() == twin.state_hash()
    assert Role.TOW in world._game.world.cars["role"] or world._game.world.car(20) is None


@pytest.mark.parametrize("name", ["classic", "harbor"])
def test_most_times_of_arrival_are_within_a_quarter(name):
    """`./dev bench eta` measures the share. This guards against a gross change in it."""
    world, dice = roadsim.World(roadsim.load_map(name), police=4, seed=9), random.Random(9)
    sent, errors = {}, []
    while len(errors) < 60:
        world.run(0.5)
        for unit in world.police:
            car = world._game.world.car(unit.id)
            if unit.id not in sent and unit.free:
                moves = world.distance_field(unit.tile)
                y, x = dice.choice(np.argwhere((moves > 6) & (moves < 35)).tolist())
                sent[unit.id] = (x, y), world.eta_s(unit.id, (x, y)), world.time_s
                world.goto(unit.id, (x, y))
            elif unit.id in sent:
                tile, eta_s, since_s = sent[unit.id]
                if math.dist((car.x, car.y), center_of(tile)) < ON_SCENE_M or unit.free:
                    errors.append(abs(eta_s / (world.time_s - since_s) - 1))
                    del sent[unit.id]
    assert np.mean(np.array(errors) <= 0.25) >= 0.7


def test_on_easy_a_newcomer_answers_most_calls_and_on_hard_far_fewer():
    def share(difficulty):
        city = roadsim.load_map("classic")
        worlds = (
            roadsim.World(city, mode="dispatch", difficulty=difficulty, seed=s) for s in (1, 2)
        )
        reports = [work(world, "newcomer") for world in worlds]
        return sum(r.answered for r in reports) / sum(r.calls for r in reports)

    easy = share("easy")
    assert easy > 0.7 and share("hard") < easy - 0.1


def test_the_first_shift_keeps_its_third_star_for_whoever_puts_the_bank_first():
    in_turn, by_worth = (play_career(each, CAREER[0]) for each in ("auto", "attentive"))
    assert (CAREER[0].stars_for(in_turn), CAREER[0].stars_for(by_worth)) == (2, 3)


@pytest.mark.parametrize("assignment", CAREER[1:-1], ids=lambda each: each.name)
def test_a_career_shift_gives_stars_for_good_play(assignment):
    assert assignment.stars_for(play_career("tactical", assignment)) >= 1


@pytest.mark.parametrize("city", [*map(real_town, range(4)), *map(random_city, (1, 2, 4, 6))])
def test_a_shift_works_on_any_map_whatever_the_orders(city):
    world, dice = roadsim.World(city, mode="dispatch", shift_s=150, auto=True), random.Random(1)
    roads = [(x, y) for y, x in np.argwhere(city.arms).tolist()]
    world._game.shift.state.bookings[0].kind = GETAWAY
    while world.on_shift:
        world.run(10)
        order, tiles = dice.choice(["block", "patrol", "post", "goto"]), dice.sample(roads, 3)
        try:
            for unit in world.police[:1]:
                getattr(world, order)(unit.id, tiles if order == "patrol" else tiles[0])
        except roadsim.RoadsimError as error:
            assert "no street can be blocked" in str(error)
    assert world.report().answered
