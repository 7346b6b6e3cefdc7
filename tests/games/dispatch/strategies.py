"""The scores in docs/dispatch.md: python -m tests.games.dispatch.strategies [MAP ...]"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean, stdev

import roadsim

CLICK_EVERY_S = 1.5
MOVE_S = 1.4  # a tile, with the siren on
TURN_BACK_GAIN = 1.5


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


def play(strategy, map_name, seed):
    city = roadsim.load_map(map_name)
    world = roadsim.World(city, mode="dispatch", auto=strategy == "auto", seed=seed)
    while world.on_shift:
        if strategy == "attentive":
            attend(world)
        world.run(CLICK_EVERY_S)
    return world.report()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["harbor", "classic"])
    parser.add_argument("--seeds", type=int, default=20)
    flags = parser.parse_args()
    print("| Map | Strategy | Score | Calls answered | Mean response | Beats `--auto` |")
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        for name in flags.maps:
            reports = {
                strategy: list(pool.map(partial(play, strategy, name), range(flags.seeds)))
                for strategy in ("idle", "auto", "attentive")
            }
            for strategy, own in reports.items():
                print(f"| {name} | {strategy} | {row(own, reports['auto'])} |", flush=True)


def row(reports, auto_reports):
    scores = [report.score for report in reports]
    answered, calls = (mean(getattr(r, field) for r in reports) for field in ("answered", "calls"))
    response_s = mean([r.mean_response_s for r in reports if r.answered] or [0])
    wins = sum(score > auto.score for score, auto in zip(scores, auto_reports, strict=True))
    cells = [
        f"{mean(scores):,.0f} ± {stdev(scores) / len(scores) ** 0.5:.0f}",
        f"{answered:.0f} of {calls:.0f}",
        f"{response_s:.0f} s",
        "" if reports is auto_reports else f"{wins} of {len(scores)}",
    ]
    return " | ".join(cells)


if __name__ == "__main__":
    main()
