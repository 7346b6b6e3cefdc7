"""Times the window at 1280x720: frames, an order on a huge city, and start-up.

    python -m tools.benchmarks.window [--cold]

On Linux it draws with software GL on a display of its own. `--cold` also times a first start.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.games.setup import Setup
from roadsim.mapfile.generators import generate
from roadsim.mapfile.reader import load_city
from roadsim.runtime.plan import Plan
from roadsim.ui.city.screen import CityScreen
from tests.ui.display import use_private_display
from tests.ui.player import open_player

ROUNDS = 3
FRAMES = 20
ZOOMS = (2, 1, 0.75, 0.5, None)  # None is the whole city

# Runs `roadsim` as a user does, and reports the time of the first frame in which traffic has moved.
START_UP = """
import os, sys, time
from roadsim.ui import launch

def open_watched(size, open_window=launch.open_window):
    window, frames = open_window(size), []
    flip = window.flip
    def watched_flip():
        flip()
        frames.append(time.time())
        if getattr(window.top, "game", None) and window.top.world.steps:
            print(frames[0], frames[-1], max(b - a for a, b in zip(frames, frames[1:])), flush=True)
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


def frame_times_ms(player, screen, zoom):
    """Drawing alone. The world steps between frames, so that nothing can be reused unfairly."""
    player.window.show(screen)
    screen.camera.fit()
    screen.camera.zoom = zoom or screen.camera.zoom
    player.move(400, 300)
    finished_frame(player)
    times_ms = []
    for _ in range(FRAMES):
        player.send("on_update", 0.05)
        times_ms.append(timed_ms(lambda: finished_frame(player)))
    return times_ms


def report_frames(player, classic, huge):
    print("| Zoom | Classic, ms a frame | 1024x1024 with 100,000 cars | Ratio |\n|---|---|---|---|")
    for zoom in ZOOMS:
        times_ms = {classic: [], huge: []}
        for _ in range(ROUNDS):
            for screen, times in times_ms.items():
                times += frame_times_ms(player, screen, zoom)
        small, large = (statistics.mean(times) for times in times_ms.values())
        print(f"| {zoom or 'Whole city'} | {small:.1f} | {large:.1f} | {large / small:.2f} |")


def report_orders(player, huge):
    player.window.show(huge)
    huge.camera.zoom = 2
    minimap, times_ms = player.find("Minimap"), []

    def order(cell):
        player.click(*cell.center, MOUSE_BUTTON_RIGHT)
        finished_frame(player)

    for cell in minimap.centered(minimap.h, minimap.h * 0.8).columns(8):
        player.press(key.X)
        times_ms.append(timed_ms(lambda cell=cell: order(cell)))
    print(
        f"\nFrom a click to the frame with its route, on that city: median"
        f" {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms"
    )


def report_overload(player, huge):
    player.window.stopwatch = time.perf_counter
    huge.pace.speed = 16.0
    frames_ms, began_s = [30.0], huge.world.time_s
    while sum(frames_ms) < 4000:
        update_ms = timed_ms(lambda: player.send("on_update", frames_ms[-1] / 1000))
        frames_ms.append(update_ms + timed_ms(lambda: finished_frame(player)))
    speed = (huge.world.time_s - began_s) / sum(frames_ms) * 1000
    print(
        f"Asked for 16x there, it runs at {speed:.1f}x, with frames of"
        f" {statistics.median(frames_ms):.0f} ms (worst {max(frames_ms):.0f} ms)"
    )


def start_up_s(**environment):
    """Seconds to the first frame, seconds to moving traffic, and the longest gap between frames."""
    began = time.time()
    command = [sys.executable, "-c", START_UP]
    output = subprocess.check_output(command, env=os.environ | environment, text=True)
    first, moving, gap = map(float, output.split())
    return first - began, moving - began, gap


def report_start_up(name, first_s, moving_s, gap_s):
    print(
        f"{name} start: first frame after {first_s:.1f} s, moving traffic after {moving_s:.1f} s,"
        f" longest pause between frames {gap_s:.1f} s"
    )


def main(cold=True):
    use_private_display()
    with open_player() as player:
        print(f"Drawn by {player.window.ctx.info.RENDERER}\n")
        classic = CityScreen(player.window, Plan(load_city("classic")).start())
        plan = Plan(generate("city", 1024, 1024), Setup(cars=100_000))
        huge = CityScreen(player.window, plan.start())
        report_frames(player, classic, huge)
        report_orders(player, huge)
        report_overload(player, huge)
    report_start_up("Warm", *sorted((start_up_s() for _ in range(3)), key=lambda s: s[1])[1])
    if cold:
        with tempfile.TemporaryDirectory() as empty:
            report_start_up("Cold", *start_up_s(ROADSIM_CACHE=empty))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cold", action="store_true", help="also compile into an empty cache")
    main(parser.parse_args().cold)
