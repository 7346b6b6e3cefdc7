"""The signal-control environment: its steps a second, and the scores of three controllers."""

import time

import gymnasium
import numpy as np

SEEDS = range(1, 6)
MAPS = ("cross-lights", "wrenmouth")


def fixed(observation, time_s):
    return np.full(len(observation), int(time_s // 20) % 2)


def responsive(observation, time_s):
    return None


def max_pressure(observation, time_s):
    pressure = observation[:, 5:7] - observation[:, 7:9]
    pressure[np.arange(len(pressure)), observation[:, 0].astype(int)] += (
        0.5  # a tie keeps its green
    )
    return pressure.argmax(axis=1)


def main():
    print("| Map | Lights | Steps a second | Fixed | Responsive | Max-pressure |")
    for city in MAPS:
        env = gymnasium.make("roadsim.rl:Signals-v0", city=city)
        env.reset()
        env.step(None)
        steps, wall_s, cells = 0, 0.0, []
        for policy in (fixed, responsive, max_pressure):
            scores = np.zeros(len(SEEDS))
            for index, seed in enumerate(SEEDS):
                (observation, info), is_over = env.reset(seed=seed), False
                began = time.perf_counter()
                while not is_over:
                    observation, reward, _, is_over, info = env.step(
                        policy(observation, info["time_s"])
                    )
                    scores[index], steps = scores[index] + reward, steps + 1
                wall_s += time.perf_counter() - began
            cells.append(f"{scores.mean():,.0f} ± {scores.std(ddof=1) / len(SEEDS) ** 0.5:,.0f}")
        print(f"| `{city}` | {len(observation)} | {steps / wall_s:.0f} | {' | '.join(cells)} |")
