"""`roadsim run`: simulate with no window."""

from __future__ import annotations

import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from roadsim.base.errors import INTERRUPTED
from roadsim.cli import world_flags as flags
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.figures import figures_of, summary
from roadsim.cli.options import JsonFlag
from roadsim.cli.progress import progress_bar
from roadsim.games.setup import LONGEST_RUN_S, number
from roadsim.runtime.logs import COLLECT_STEPS, Logbook
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.stored import require_replaceable
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import EventKind

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

USUAL_RUN_S: Final = 60
BATCH_WALL_S: Final = 0.1  # between looks at Ctrl-C and the progress bar


def run(
    source: Annotated[
        str,
        typer.Argument(metavar="MAP", help="A map, a bundled map's name, a save or a recording."),
    ],
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            help="How long to simulate. The default is the rest of a shift or recording, or 60.",
        ),
    ] = None,
    cars: flags.Cars = None,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    police: flags.Police = None,
    reckless: flags.Reckless = None,
    seed: flags.Seed = None,
    orders: flags.Orders = None,
    mode: flags.GameMode = None,
    difficulty: flags.ShiftDifficulty = None,
    auto: flags.Auto = False,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every vehicle to CSV, each 0.2 s.")
    ] = None,
    trip_log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every trip to CSV.")
    ] = None,
    walk_log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every walk to CSV.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game when the run ends.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Simulate with no window, and print the figures.

    Ctrl-C stops early, and still writes the files and the figures.

    Example: roadsim run classic --cars 80 --seconds 120 --trace cars.csv
    """
    if seconds is not None:
        number("--seconds", seconds, 0, LONGEST_RUN_S)
    outputs = {"--trace": trace, "--trip-log": trip_log, "--walk-log": walk_log, "--save": save}
    plan = read_plan(
        source, orders, cars=cars, trips=trips, walks=walks, police=police, reckless=reckless,
        seed=seed, mode=mode, auto=auto or None, difficulty=difficulty,
    )  # fmt: skip
    flags.protect_inputs(outputs, plan)
    for flag, output in outputs.items():
        if output:
            require_replaceable(output, flag.removeprefix("--").replace("-", " "))

    with progress_bar() as show_progress:
        game = plan.start()
        with _patient_ctrl_c() as ctrl_c, closing(Logbook(game, trip_log, walk_log)) as logbook:
            steps = _steps_to_run(game, plan, seconds)
            events = _simulate(game, steps, trace, logbook, ctrl_c, show_progress)
            logbook.write()
            if save:
                game.save(save)

    if ctrl_c.is_set():
        warn(f"Stopped by Ctrl-C at {game.world.time_s:g} s.")
    elif game.orders_waiting and not save:
        warn(f"The run ended before {game.orders_waiting:,} of its orders. Raise --seconds.")
    figures = figures_of(game, events, logbook.bus_share)
    if json:
        print_json(figures)
    else:
        say(summary(game.city, figures))
    if ctrl_c.is_set():
        raise typer.Exit(INTERRUPTED)
    if game.replay_agrees is False:
        raise typer.Exit(1)


def _steps_to_run(game: Game, plan: Plan, seconds: float | None) -> int:
    if seconds is not None:
        return round(seconds / STEP_S)
    if plan.ending:
        return max(plan.ending.step - game.world.steps, 0)
    on_shift = game.shift and not game.shift.over
    return round((game.shift.left_s if game.shift and on_shift else USUAL_RUN_S) / STEP_S)


def _simulate(
    game: Game,
    steps: int,
    trace_path: Path | None,
    logbook: Logbook,
    ctrl_c: threading.Event,
    show_progress: Callable[[int, int], None],
) -> Counter[EventKind]:
    from roadsim.runtime.trace import Trace

    events = Counter[EventKind]()
    last, batch = game.world.steps + steps, 1
    with closing(Trace(trace_path)) if trace_path else nullcontext() as trace:
        while True:
            world = game.world  # an edit makes a new one
            if trace:
                trace.add(world)
            _report(game, events)
            show_progress(steps - (last - world.steps), steps)
            if world.steps == last or ctrl_c.is_set():
                break
            logbook.collect()
            batch = trace.steps_to_frame(world) if trace else min(batch, COLLECT_STEPS)
            began = time.perf_counter()
            game.step(min(batch, last - world.steps))
            if time.perf_counter() - began < BATCH_WALL_S:
                batch *= 2
    return events


def _report(game: Game, counts: Counter[EventKind]) -> None:
    for event in game.take_events():
        counts[event.kind] += 1
        if event.kind == EventKind.SHORTFALL:
            warn(f"{event}.")
    for warning in game.take_warnings():
        warn(warning)


@contextmanager
def _patient_ctrl_c() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, so that a run stops between steps. A second one quits."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    former = signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, former)
