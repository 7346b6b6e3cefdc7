"""How long scripted players keep a town growing, and what each landscape rewards."""

from statistics import median

from roadsim.games.grow.landscapes import LANDSCAPES
from tests.games.grow.players import PLAYERS, Player, new_game

SEEDS = range(1, 21)
FEW_SEEDS = SEEDS[:3]
HABITS = {"links": "second ways", "mends": "mending junctions", "runs_buses": "buses"}


def play(name, habits, seeds):
    """Prints a row of the table, and returns its minutes by landscape and seed."""
    cells, lasted = [], []
    for landscape in LANDSCAPES:
        towns = [Player(new_game(landscape, seed), **habits).play() for seed in seeds]
        lasted.append(minutes := [town.age_s / 60 for town in towns])
        spread, score = (
            f"{min(minutes):.1f} to {max(minutes):.1f}",
            median(t.on_time for t in towns),
        )
        cells.append(f"{median(minutes):.1f} min ({spread}), {score:,.0f}")
    print("|", " | ".join([name, *cells]), "|", flush=True)
    return lasted


def main():
    print("| Player |", " | ".join(each.city.name for each in LANDSCAPES.values()), "|")
    lazier = None
    for name, habits in PLAYERS.items():
        lasted = play(name, habits, SEEDS)
        if lazier:
            wins = [sum(map(float.__gt__, *pair)) for pair in zip(lasted, lazier, strict=True)]
            print(f"  It outlasts the one before on so many seeds: {wins}")
        lazier = lasted
    print(f"  On seeds 1 to {FEW_SEEDS[-1]}:", [median(each[: len(FEW_SEEDS)]) for each in lasted])
    for habit, words in HABITS.items():
        play(f"Planner without {words}", PLAYERS["Planner"] | {habit: False}, FEW_SEEDS)
