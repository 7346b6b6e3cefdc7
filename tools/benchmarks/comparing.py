"""What `compare` marks after a change of nothing, and what counting the cars costs it."""

import time

import numpy as np

import roadsim
from roadsim.experiments.comparison import DRIVERS, UNCLEAR
from roadsim.experiments.experiment import USUAL_SEEDS, Experiment
from roadsim.experiments.judging.breakdown import delay_changes, journey_changes
from roadsim.experiments.judging.segments import Segments
from roadsim.experiments.running import run_experiment
from roadsim.experiments.trial import Trials

COMPARISONS = 20
POOL, DRAWS = 64, 500
SECONDS = 300
NUDGE = "gap: 1.501\n"  # too little to matter, but enough for the runs to part


def marked(before, after, seed):
    experiment = Experiment(before, after, seed=seed, seconds=SECONDS, walks=0)
    findings = run_experiment(experiment, processes=1)
    streets = findings.comparison.streets
    return {
        "verdicts": findings.comparison.verdict != UNCLEAR,
        "volumes": sum(each.is_clear for each in streets),
        "delays": len(delay_changes(findings)),
        "groups of trips": len(journey_changes(findings, DRIVERS)),
        "volumes beyond their own interval": beyond_their_intervals(streets),
        "directions": len(streets),
    }


def marked_between_seeds(city):
    """The worst case: the same map, under seeds that have nothing to do with each other."""
    experiment, dice = Experiment(city, city, seconds=SECONDS, walks=0), np.random.default_rng(1)
    trials, segments = Trials(experiment), Segments(experiment)
    runs, counts = [trials.run(seed, False).watched for seed in range(POOL)], []
    for _ in range(DRAWS):
        drawn = dice.choice(POOL, (2, USUAL_SEEDS), replace=False)
        streets = segments.volumes(*([runs[seed] for seed in side] for side in drawn))
        counts.append((sum(each.is_clear for each in streets), beyond_their_intervals(streets)))
    clear, beyond = np.array(counts).T
    print(f"Between seeds, {np.count_nonzero(clear)} of {DRAWS} comparisons mark any volume.")
    print(f"Each marks {clear.mean():.2f}, and has {beyond.mean():.1f} beyond their own interval")


def beyond_their_intervals(streets):
    return sum(not each.ci95_per_hour[0] <= 0 <= each.ci95_per_hour[1] for each in streets)


def cost_of_watching(city):
    trials, cpu_s = Trials(Experiment(city, city)), np.zeros(2)
    trials.run(0, False)
    for seed in range(1, USUAL_SEEDS + 1):
        for index, way in enumerate((trials.play, trials.run)):
            began = time.process_time()
            way(seed, False)
            cpu_s[index] += time.process_time() - began
    return cpu_s / USUAL_SEEDS


def main():
    city = roadsim.load_map("wrenmouth")
    nudged = roadsim.parse_map(NUDGE + city.text)
    runs = [marked(city, nudged, 1 + USUAL_SEEDS * index) for index in range(COMPARISONS)]
    for name in runs[0]:
        counts = np.array([run[name] for run in runs])
        print(f"{name}: {counts.sum()}, in {np.count_nonzero(counts)} of {COMPARISONS} comparisons")
    marked_between_seeds(city)
    played_s, watched_s = cost_of_watching(city)
    print(f"A run takes {played_s:.2f} CPU seconds, and {watched_s:.2f} with its streets watched")
