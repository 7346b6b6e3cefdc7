"""Times the window at 1280x720: frames, frames under load, an order on a huge city, and start-up.

    python -m tools.benchmarks.window [--cold | --town]

On Linux it draws with software GL on a display of its own. `--cold` also times a first start,
and `--town` times only the frames of the default town, with its people and without.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.games.setup import Setup
from roadsim.mapfile.generators import generate
from roadsim.mapfile.reader import load_city
from roadsim.mapfile.writer import city_text
from roadsim.runtime.plan import Plan
from roadsim.ui.launch import sharing_the_lock
from tests.ui.display import use_private_display
from tests.ui.player import open_player

FRAMES = 60
FRAME_S = 1 / 60
OVERLOAD_S = 20
ZOOMS = (2, 1, 0.75, 0.5, None)  # None is the whole city

# Runs `roadsim` as a user does, and reports on its frames until traffic has moved.
START_UP = """
import os, sys, time
from roadsim.ui import launch

def open_watched(size, open_window=launch.open_window):
    window, frames, with_city = open_window(size), [], []
    flip = window.flip
    def watched_flip():
        flip()
        frames.append(time.time())
        if window.top.city:
            with_city.append(frames[-1])
            if window.top.state.frame.steps:
                gap = max(b - a for a, b in zip(frames, frames[1:]))
                print(with_city[0], frames[-1], gap, flush=True)
                os._exit(0)
    window.flip = watched_flip
    return window

launch.open_window = open_watched
from roadsim.cli import main
main()
"""


def timed_ms(action):
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def finished_frame(player):
    player.draw()
    player.window.ctx.finish()


def set_zoom(player, screen, zoom):
    screen.camera.fit()
    screen.camera.zoom = zoom or screen.camera.zoom
    player.move(400, 300)
    player.frames(3)


def drawing_ms(player, plan):
    """By the clock and of CPU, by zoom. The world steps between frames, so none is a repeat."""
    screen, means_ms = player.open(plan), []
    for zoom in ZOOMS:
        set_zoom(player, screen, zoom)
        wall_ms = cpu_ms = 0
        for _ in range(FRAMES):
            player.send("on_update", 0.05)
            began_s = time.process_time()
            wall_ms += timed_ms(lambda: finished_frame(player))
            cpu_ms += 1000 * (time.process_time() - began_s)
        means_ms.append((wall_ms / FRAMES, cpu_ms / FRAMES))
    return means_ms


def report_drawing(player, huge):
    print("| Zoom | Classic, ms a frame | 1024x1024 with 100,000 cars | Ratio |\n|---|---|---|---|")
    columns = [drawing_ms(player, plan) for plan in (Plan(load_city("classic")), huge)]
    for zoom, (small, _), (large, _) in zip(ZOOMS, *columns, strict=True):
        print(f"| {zoom or 'Whole city'} | {small:.1f} | {large:.1f} | {large / small:.2f} |")


def report_town(player):
    """CPU time is that of all threads, and most of it is the software renderer's."""
    city = load_city("wrenmouth")
    no_buses = replace(city, settings=replace(city.settings, buses=()))
    plans = {
        "Wrenmouth": Plan(city),
        "With no people or buses": Plan(no_buses, Setup(walks=0)),
        "Classic": Plan(load_city("classic")),
    }
    print("| ms a frame (of CPU) |", " | ".join(f"Zoom {zoom or 'fitted'}" for zoom in ZOOMS), "|")
    print("|---" * (len(ZOOMS) + 1) + "|")
    for name, plan in plans.items():
        cells = (f"{wall:.1f} ({cpu:.1f})" for wall, cpu in drawing_ms(player, plan))
        print(f"| {name} |", " | ".join(cells), "|")
    print()


def live_frames_ms(player, is_done, each_second=lambda: None, catches_up=True):
    """Whole frames as the main loop runs them, at most 60 a second, with no thread waited for."""
    player.waits, times_ms, dt_s, seconds = False, [], FRAME_S, 0
    began_s = time.perf_counter()
    while not is_done(elapsed_s := time.perf_counter() - began_s):
        if elapsed_s > seconds + 1:
            seconds += 1
            each_second()
        player.send("on_update", dt_s)
        finished_frame(player)
        busy_s = time.perf_counter() - began_s - elapsed_s
        time.sleep(max(0, FRAME_S - busy_s))
        dt_s = time.perf_counter() - began_s - elapsed_s
        times_ms.append(1000 * dt_s)
    player.waits = catches_up
    if catches_up:
        player.catch_up()
    return times_ms


def report_load(name, times_ms):
    median, worst = statistics.median(times_ms), max(times_ms)
    print(f"| {name} | {len(times_ms):,} | {median:.0f} | {worst:.0f} | {worst / median:.1f} |")


def report_orders(player):
    set_zoom(player, player.window.top, 2)
    minimap, times_ms = player.find("Minimap"), []

    def order(cell):
        player.click(*cell.center, MOUSE_BUTTON_RIGHT)
        finished_frame(player)

    for cell in minimap.centered(minimap.h, minimap.h * 0.8).columns(8):
        player.press(key.X)
        times_ms.append(timed_ms(lambda cell=cell: order(cell)))
    print(
        f"\nFrom a click to the frame with its route, on that city: median"
        f" {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms\n"
    )


def report_overload(player, huge):
    """With an order every second, and a save every fifth."""
    screen = player.open(huge)
    for _ in range(4):
        player.press(key.BRACKETRIGHT)
    minimap = player.find("Minimap")
    for zoom in (2, None):
        cells = minimap.centered(minimap.h, minimap.h).columns(OVERLOAD_S + 1)

        def interfere(cells=cells):
            player.click(*cells.pop().center, MOUSE_BUTTON_RIGHT)
            if len(cells) % 5 == 0:
                player.press(key.F5)

        set_zoom(player, screen, zoom)
        began_s = screen.state.frame.time_s
        times_ms = live_frames_ms(player, lambda elapsed_s: elapsed_s > OVERLOAD_S, interfere)
        speed = (screen.state.frame.time_s - began_s) / OVERLOAD_S
        view = "zoom 2" if zoom else "whole city"
        report_load(f"100,000 cars at 16x ({speed:.1f}x reached), {view}", times_ms)


def report_reload(player, folder):
    path, city = folder / "vast.map", generate("city", 4096, 4095)
    grid = city_text(city).rpartition("\n\n")[2]  # its settings point at tiles that will move
    path.write_text(grid, encoding="utf-8")
    screen = player.open(Plan(load_city(path), Setup(cars=10_000, trips=0, walks=0)))
    set_zoom(player, screen, 2)
    path.write_text(f"{'g' * city.width}\n{grid}", encoding="utf-8")
    reloaded_s = []

    def is_done(elapsed_s):
        assert elapsed_s < 300, "the map did not reload"
        if screen.city.height > city.height:
            reloaded_s.append(elapsed_s)
        return reloaded_s and elapsed_s > reloaded_s[0] + 2

    times_ms = live_frames_ms(player, is_done)
    report_load(f"A 4096x4096 map reloads (in {reloaded_s[0]:.0f} s)", times_ms)


def start_up_s(**environment):
    """Seconds to the city, seconds to moving traffic, and the longest gap between frames."""
    began = time.time()
    command = [sys.executable, "-c", START_UP]
    output = subprocess.check_output(command, env=os.environ | environment, text=True)
    shown, moving, gap = map(float, output.split())
    return shown - began, moving - began, gap


def report_start_up(name, shown_s, moving_s, gap_s):
    print(
        f"{name} start: the city after {shown_s:.1f} s, moving traffic after {moving_s:.1f} s,"
        f" longest pause between frames {gap_s:.2f} s"
    )


def main(cold=True, town=False):
    use_private_display()
    with tempfile.TemporaryDirectory() as folder, sharing_the_lock(), open_player() as player:
        os.environ["ROADSIM_DATA"] = folder
        print(f"Drawn by {player.window.ctx.info.RENDERER}\n")
        report_town(player)
        if town:
            return
        huge = Plan(generate("city", 1024, 1024), Setup(cars=100_000, trips=0, walks=0))
        report_drawing(player, huge)
        report_orders(player)
        player.window.stopwatch = time.perf_counter
        print("\n| Load | Frames | Median, ms | Worst, ms | Ratio |\n|---|---|---|---|---|")
        report_overload(player, huge)
        report_reload(player, Path(folder))
    print()
    report_start_up("Warm", *sorted((start_up_s() for _ in range(3)), key=lambda s: s[1])[1])
    if cold:
        with tempfile.TemporaryDirectory() as empty:
            report_start_up("Cold", *start_up_s(ROADSIM_CACHE=empty))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cold", action="store_true", help="also compile into an empty cache")
    parser.add_argument("--town", action="store_true", help="time only the default town")
    main(**vars(parser.parse_args()))
