from dataclasses import replace

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import GRASS, HOUSES
from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.town import DAY_S, PATIENCE_S
from roadsim.games.setup import Setup
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road
from roadsim.mapfile.reader import parse_city, read_map
from roadsim.runtime.game import Game
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.runtime.storage.saves import decode_save, encode_save
from roadsim.sim.clock import STEPS_PER_S
from tests.games.grow.players import PLAYERS, Player, new_game


def road(start, end):
    return Road(RoadKind.TWO_WAY, start, end)


def give(game, order):
    game.give(parse_orders(f"0 {order}")[0].order)


@pytest.fixture(scope="module")
def endings():
    games = {name: new_game("highway") for name in PLAYERS}
    for name, game in games.items():
        Player(game, **PLAYERS[name]).play(until_s=8 * DAY_S)
    return games


def test_each_player_outlasts_and_outscores_the_lazier_one(endings):
    idler, connector, planner = (game.growth.town for game in endings.values())
    assert idler.is_over and connector.is_over and not planner.is_over
    assert idler.age_s < connector.age_s < planner.age_s - DAY_S
    assert idler.on_time < connector.on_time < planner.on_time


def test_the_town_is_an_ordinary_map_and_runs_on_as_one(endings, tmp_path):
    game = endings["Connector"].copy()
    (path := tmp_path / "town.map").write_text(game.city.text, encoding="utf-8")
    assert not read_map(path).warnings
    due, score = game.world.trips_due, game.growth.town.on_time
    game.revise(Paint((0, 0), (0, 0), HOUSES).applied_to(game.city))
    game.step(30 * STEPS_PER_S)
    assert game.world.trips_due > due and game.growth.town.on_time == score


def test_a_recording_and_a_save_both_come_to_the_same_game(tmp_path):
    game, recorder = new_game(seed=5), Recorder(tmp_path / "town.orders")
    recorder.follow(game)
    Player(game, connects=True).play(until_s=140)
    game.step(7)
    resumed = Game.restore(decode_save(encode_save(game.snapshot()), None))
    game.step(60 * STEPS_PER_S)
    recorder.close()
    for _ in range(60 * STEPS_PER_S // 3):
        resumed.step(3)
    replay = read_plan(recorder.path).start()
    replay.keeps_logs = True
    replay.step(game.world.steps)
    assert game.growth.town.on_time and replay.replay_agrees
    assert resumed.state_hash() == game.state_hash()


def test_a_place_with_no_road_waits_its_whole_patience_and_then_leaves():
    game = new_game()
    game.step(15 * STEPS_PER_S)
    place = next(each for each in game.growth.town.places if not each.has_road)
    game.step(round(PATIENCE_S - 10) * STEPS_PER_S)
    assert place.strain > 0.9 and not game.growth.town.given_up
    game.step(10 * STEPS_PER_S)
    assert place.tile in [each.tile for each in game.growth.town.given_up]
    assert game.city.tiles[place.tile[::-1]] == GRASS


def test_cutting_the_road_makes_those_on_it_late_and_takes_no_building_away():
    game = new_game(seed=2)
    while not game.growth.town.trips:
        game.step(STEPS_PER_S)
    town, buildings = game.growth.town, game.growth.town.buildings
    under_way = len(town.trips)
    game.revise(Bulldoze((0, 0), (40, 28)).applied_to(game.city))
    assert all(game.city.tiles[tile[::-1]] == code for tile, code in buildings)
    game.step(100 * STEPS_PER_S)
    assert town.late >= under_way and all(each.strain for each in town.places)


def test_undo_pays_back_what_was_paid_and_keeps_what_has_grown_since():
    timeline = Timeline(game := new_game())
    draft, money = Draft(timeline, is_kept=False), game.growth.money
    draft.build(road((20, 14), (20, 12)))
    assert game.growth.money == money - 60
    game.step(11 * STEPS_PER_S)
    buildings = game.growth.town.buildings
    for step in (draft.undo, draft.redo, draft.undo):
        step()
    assert game.growth.money == money and len(buildings) > 5
    assert all(game.city.tiles[tile[::-1]] == code for tile, code in buildings)
    assert not timeline.span.can_resume


@pytest.mark.parametrize(
    ("landscape", "order", "reason"),
    [
        ("river", f"put 0,2 {'-' * 40}", "and you have 400"),
        ("river", "put 5,13 -----", "building is in the way"),
        ("river", "set bus 1: 8,14 30,14 every 3 min", "come on day 5"),
        ("river", "set headway: 0.2", "only the streets"),
        ("river", "demand 0", "no orders but"),
        ("causeway", "put 22,10 ---", "too deep"),
        ("highway", "set gateway 0,14:", "through road"),
        ("highway", "set junction 20,14: lights", "come on day 2"),
        ("highway", "set junction 20,14: none", "signs or lights"),
    ],
)
def test_the_game_itself_refuses_what_breaks_its_terms(landscape, order, reason):
    game = new_game(landscape)
    before = game.state_hash()
    with pytest.raises(RoadsimError, match=reason):
        give(game, order)
    assert game.state_hash() == before


@pytest.mark.parametrize("name", LANDSCAPES)
def test_each_landscape_begins_whole(name):
    game = read_plan(name, mode="grow").start()
    assert not read_map(LANDSCAPES[name].path).warnings
    assert game.growth.approved(game.city) is game.city
    assert all(each.has_road for each in game.growth.town.places)


def test_a_town_grows_on_nothing_else():
    with pytest.raises(RoadsimError, match="river, causeway, highway"):
        read_plan("wrenmouth", mode="grow")
    with pytest.raises(RoadsimError, match="no town can grow"):
        Plan(parse_city("---"), Setup(mode="grow"))
    with pytest.raises(RoadsimError, match="Leave out trips"):
        read_plan("river", mode="grow", trips=0)
    saved = new_game().snapshot()
    with pytest.raises(RoadsimError, match="does not fit"):
        Game.restore(replace(saved, city=LANDSCAPES["causeway"].city))
