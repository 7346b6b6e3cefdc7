"""The scores of scripted dispatchers: python -m tests.games.dispatch.strategies [MAP ...]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from statistics import mean, stdev

import numpy as np
from scipy.cluster.vq import kmeans2

import roadsim
from roadsim.base.processes import usable_cores
from roadsim.games.dispatch.career import CAREER
from roadsim.runtime.plan import Plan

CLICK_EVERY_S = 1.5
MOVE_S = 1.4  # a tile, with the siren on
TURN_BACK_GAIN = 1.5
BLOCKING_S = 6


def attend(world):
    """One click: the car and call that earn most for the time, even if that turns a car back."""
    calls = world.calls

    def rate(call, unit):
        moves = world.distance_field(call.tile)[unit.tile[1], unit.tile[0]]
        needed_s = 4 + moves * MOVE_S + {"speeder": 8, "getaway": 20}.get(call.kind, 0)
        return (call.points + 50) / needed_s * (needed_s < call.left_s + 5)

    units = {unit.id: unit for unit in world.police}
    gains = []
    for unit in units.values():
        now = max((rate(call, unit) for call in calls if call.unit == unit.id), default=0)
        helping = not unit.free and not any(call.unit == unit.id for call in calls)
        for call in [] if helping else calls:
            given_up = now + (rate(call, units[call.unit]) if call.unit in units else 0)
            gains.append((rate(call, unit) - TURN_BACK_GAIN * given_up, call, unit.id))
    gain, call, car = max(gains, key=lambda option: option[0], default=(0, None, None))
    if gain > 0:
        world.answer(call, car)
        if call.unit in units and call.unit != car:
            world.stop(call.unit)


class Newcomer:
    """Reads the list every few seconds, and sends a free car to the oldest call without one."""

    def __init__(self, world):
        self.looks = 0

    def __call__(self, world):
        self.looks += 1
        waiting = [call for call in world.calls if call.unit is None]
        if self.looks % 3 == 0 and waiting and any(unit.free for unit in world.police):
            world.answer(waiting[0])


class Tactician:
    """As attentive, but it blocks streets for getaway cars and crashes, and posts its free cars."""

    def __init__(self, world):
        self.world = world
        self.posts = dict(zip((unit.id for unit in world.police), posts_for(world), strict=True))
        self.posted = set()  # or on a call, from which it goes back by itself
        self.jobs = {}  # the id of each car's call, and the tile that it is to block

    def __call__(self, world):
        calls, units = {call.id: call for call in world.calls}, world.police
        busy = {unit.id for unit in units if not unit.free}
        self.jobs = {car: job for car, job in self.jobs.items() if car in busy}
        spent = [car for car, job in self.jobs.items() if self.is_spent(calls.get(job[0]), job[1])]
        for car in spent:
            self.jobs[car] = 0, self.jobs[car][1]
        idle = spent or [u.id for u in units if u.free and u.id in self.posts.keys() - self.posted]
        if not self.send(calls, units, spent) and idle:
            self.posted.add(idle[0])
            world.post(idle[0], self.posts.get(idle[0], next(iter(self.posts.values()))))

    def is_spent(self, call, block):
        is_passed = call and call.suspect and block not in self.world.route_of(call.suspect)
        return block and (call is None or is_passed)

    def send(self, calls, units, spent):
        """The car and call that earn most for the time, even if that turns a car back."""
        options = []
        for unit in units:
            own = calls.get(self.jobs.get(unit.id, (0, None))[0])
            is_driving = own and self.world.route_of(unit.id)
            if unit.free or unit.id in spent or is_driving:
                given_up = self.plan(own, unit.id)[0] if is_driving else 0
                given_up = given_up or 99 * bool(is_driving and self.jobs[unit.id][1])
                for call in calls.values():
                    if call.unit is None:
                        rate, block = self.plan(call, unit.id)
                        options.append((rate - TURN_BACK_GAIN * given_up, call, unit.id, block))
        gain, call, car, block = max(options, key=lambda each: each[0], default=(0,) * 4)
        if gain > 0:
            self.jobs[car] = call.id, block
            if block:
                self.posted.discard(car)
            return self.world.block(car, block) if block else self.world.answer(call, car)
        return False

    def plan(self, call, car):
        """The points for each second, and the tile to block if that is the way."""
        world, worth = self.world, call.points + 50
        eta_s = world.eta_s(car, call.tile) or 999
        if call.kind == "getaway" and call.suspect:
            if eta_s < 7 and "driveway" in world.describe(call.suspect):
                return worth / 20, None
            return max(self.ambushes(call, car), key=lambda each: each[0], default=(0, None))
        if call.kind == "crash" and eta_s + BLOCKING_S < call.left_s:
            return (worth + 150) / (eta_s + 20), call.tile
        chase_s = 8 * bool(call.suspect)
        return worth / (eta_s + chase_s + 10) * (eta_s + chase_s < call.left_s + 2), None

    def ambushes(self, call, car):
        """Just beyond a junction, a getaway car sees a roadblock too late to turn back."""
        way, rows = self.world.route_of(call.suspect), self.world.city.rows
        for index, (x, y) in enumerate(way[2:-1], 2):
            there_s = call.left_s * index / len(way)
            if rows[y][x] in "═║" and (self.world.eta_s(car, (x, y)) or 999) + BLOCKING_S < there_s:
                is_hidden = any(rows[y][x] in "╠╣╦╩╬" for x, y in way[index - 2 : index])
                odds = 1 if is_hidden else 0.6
                yield odds * (call.points + 50) / (there_s + 10), (x, y)


def posts_for(world):
    """Spread over the roads that calls come from, each amid those that are nearest to it."""
    moves = world.distance_field(world.police[0].tile)
    beat = np.argwhere(moves >= 0)[:, ::-1]
    beat = beat[np.argsort(moves[moves >= 0], kind="stable")[: 150 * len(world.police)]]
    straights = np.array([(x, y) for x, y in beat if world.city.rows[y][x] in "═║"] or beat)
    centers, _ = kmeans2(beat.astype(float), len(world.police), minit="++", seed=0)
    return [tuple(straights[abs(straights - c).sum(axis=1).argmin()].tolist()) for c in centers]


STRATEGIES = {
    "idle": None,
    "auto": None,
    "newcomer": Newcomer,
    "attentive": lambda world: attend,
    "tactical": Tactician,
}


def work(world, strategy):
    click = STRATEGIES[strategy](world) if STRATEGIES[strategy] else None
    while world.on_shift:
        if click:
            click(world)
        world.run(CLICK_EVERY_S)
    return world.report()


def play(strategy, map_name, difficulty, seed):
    city, auto = roadsim.load_map(map_name), strategy == "auto"
    return work(
        roadsim.World(city, mode="dispatch", auto=auto, seed=seed, difficulty=difficulty), strategy
    )


def play_career(strategy, assignment):
    setup = replace(assignment.setup, auto=strategy == "auto")
    game = Plan(roadsim.load_map(assignment.map), setup).start()
    return work(roadsim.World._around(game), strategy).score


def print_career():
    strategies = "auto", "newcomer", "tactical"
    print("| Shift | Stars at | " + " | ".join(strategies) + " |\n|---|---|---|---|---|")
    for each in CAREER:
        scores = (f"{play_career(strategy, each):,}" for strategy in strategies)
        print(f"| {each.title} | {' / '.join(f'{t:,}' for t in each.targets)}", *scores, sep=" | ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["harbor", "classic"])
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--difficulty", default="normal")
    parser.add_argument("--career", action="store_true")
    flags = parser.parse_args()
    if flags.career:
        return print_career()
    seeds = range(flags.first_seed, flags.first_seed + flags.seeds)
    print("| Map | Strategy | Score | Calls answered | Mean response | Tactical wins |")
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor(usable_cores()) as pool:
        for name in flags.maps:
            reports = {
                strategy: list(pool.map(partial(play, strategy, name, flags.difficulty), seeds))
                for strategy in STRATEGIES
            }
            for strategy, own in reports.items():
                print(f"| {name} | {strategy} | {row(own, reports['tactical'])} |", flush=True)


def row(reports, rivals):
    scores = [report.score for report in reports]
    answered, calls = (mean(getattr(r, field) for r in reports) for field in ("answered", "calls"))
    response_s = mean([r.mean_response_s for r in reports if r.answered] or [0])
    wins = sum(rival.score > score for score, rival in zip(scores, rivals, strict=True))
    cells = [
        f"{mean(scores):,.0f} ± {stdev(scores) / len(scores) ** 0.5:.0f}",
        f"{answered:.0f} of {calls:.0f}",
        f"{response_s:.0f} s",
        "" if reports is rivals else f"{wins} of {len(scores)}",
    ]
    return " | ".join(cells)


if __name__ == "__main__":
    main()
