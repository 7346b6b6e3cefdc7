"""Times an edit of the default city, from the mouse or the file to the first frame that draws it.

    python -m tools.benchmarks.edits

The traffic runs, and no thread is waited for. On Linux it draws with software GL.
"""

import os
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from arcade import MOUSE_BUTTON_LEFT, key

from roadsim.city.grid import HOUSES, ISLAND, UPRIGHT, WATER, center_of
from roadsim.mapfile.bundled import DEFAULT_MAP, find_map
from roadsim.mapfile.edit.edits import with_typed
from roadsim.mapfile.reader import load_city
from roadsim.runtime.plan import Plan
from roadsim.ui.city.state.commands import Look, Tool
from roadsim.ui.city.watcher import Watcher
from roadsim.ui.launch import sharing_the_lock
from tests.ui.display import use_private_display
from tests.ui.player import open_player
from tools.benchmarks.window import live_frames_ms, set_zoom

EDITS = 9  # of each kind
PAUSE_S = 0.4  # between two things that the hand does
ROAD_TILES = 2


def clocks_s():
    """On the wall, and of all this process's threads, which a busy machine changes less."""
    return np.array([time.perf_counter(), time.process_time()])


class Timer:
    def __init__(self, player, path):
        self.player, self.path = player, path
        self.screen = player.open(Plan(load_city(path), builds=True))
        self.times_ms = defaultdict(list)
        set_zoom(player, self.screen, 1)

    def pause(self):
        live_frames_ms(self.player, lambda elapsed_s: elapsed_s > PAUSE_S)

    def time(self, name, act):
        """`act` may return a function that gives a later moment to count from."""
        city, self.player.waits, began_s = self.screen.city, False, clocks_s()
        start = act()

        def is_shown(elapsed_s):
            assert elapsed_s < 10, f"{name} did not show"
            return self.screen.city is not city

        live_frames_ms(self.player, is_shown, catches_up=False)
        self.times_ms[name].append(1000 * (clocks_s() - (start() if start else began_s)))
        self.pause()

    def undo(self):
        self.time("An undo", lambda: self.player.send("on_key_press", key.Z, 0))
        self.player.send("on_key_release", key.Z, 0)

    def drag(self, name, tool, start, end, is_previewed):
        player, camera = self.player, self.screen.camera
        self.screen.do(tool)
        camera.x, camera.y = center_of(start)
        player.frames(2)
        start, end = (player.in_window(*camera.to_screen(*center_of(at))) for at in (start, end))
        player.waits = False
        player.send("on_mouse_press", *start, MOUSE_BUTTON_LEFT, 0)
        player.send("on_mouse_drag", *end, 0, 0, MOUSE_BUTTON_LEFT, 0)
        if is_previewed:
            self.pause()
        self.time(name, lambda: player.send("on_mouse_release", *end, MOUSE_BUTTON_LEFT, 0))

    def click_on_card(self, name, tile, label):
        player = self.player
        self.screen.do(Tool.SELECT)
        self.screen.do(Look(tile))
        player.frames(2)
        player.move(*player.find(label).center)
        self.pause()
        button = player.in_window(*player.window.pointer)
        self.time(name, lambda: player.send("on_mouse_press", *button, MOUSE_BUTTON_LEFT, 0))
        player.leave()

    def save(self, name, tile, characters):
        """From the start of the look that finds the change."""
        looked_s, look = [], Watcher.look

        def timed_look(*arguments):
            began_s = clocks_s()
            if edit := look(*arguments):
                looked_s.append(began_s)
            return edit

        def write():
            self.path.write_text(text, encoding="utf-8")
            return looked_s.pop

        text, Watcher.look = with_typed(self.screen.city, (tile, characters)).text, timed_look
        self.time(name, write)
        Watcher.look = look


def plots_by_roads(city):
    """Tiles of plain north-south roads with room to their east, spread over the map."""
    is_free = (city.arms == 0) & ~np.isin(city.tiles, (HOUSES, WATER, ISLAND))
    has_room = np.all([np.roll(is_free, -n, axis=1) for n in range(1, ROAD_TILES + 2)], axis=0)
    found = np.argwhere((city.tiles == UPRIGHT) & (city.forms == 0) & has_room)[:, ::-1]
    return [tuple(found[len(found) * n // EDITS].tolist()) for n in range(EDITS)]


def time_edits(timer):
    city = timer.screen.city
    for x, y in plots_by_roads(city):
        end = x + ROAD_TILES, y
        timer.drag("A house, by a click with no preview", Tool.BUILDINGS, end, end, False)
        timer.undo()
        timer.drag("A road, by a drag", Tool.ROAD, (x, y), end, True)
        timer.undo()
    for x, y in plots_by_roads(city):
        timer.save("A house, typed in the file", (x + ROAD_TILES, y), "1")
        timer.save("A road, typed in the file", (x, y), "+-")
    for street in city.settings.streets[:EDITS]:
        timer.click_on_card("A street's limit", street.tile, "Speed limit minus")
    for cell in city.controls.lights[:EDITS].tolist():
        timer.click_on_card("A junction's control", divmod(cell, city.width)[::-1], "All stop")
    timer.screen.abandon_map()


def main():
    use_private_display()
    with tempfile.TemporaryDirectory() as folder, sharing_the_lock(), open_player() as player:
        os.environ["ROADSIM_DATA"] = folder
        path = Path(folder, "town.map")
        path.write_bytes(find_map(DEFAULT_MAP).read_bytes())
        player.window.stopwatch = time.perf_counter
        time_edits(timer := Timer(player, path))
        frame_ms = np.median(live_frames_ms(player, lambda elapsed_s: elapsed_s > 1))
        player.reset()
    print("| Edit | Best | Median | Worst | Median CPU time |\n|---|---|---|---|---|")
    for name, times_ms in timer.times_ms.items():
        wall_ms, cpu_ms = np.transpose(times_ms)
        figures = min(wall_ms), np.median(wall_ms), max(wall_ms), np.median(cpu_ms)
        print(f"| {name} |", *(f"{figure_ms:.0f} ms |" for figure_ms in figures))
    print(f"\nA frame with no edit: {frame_ms:.0f} ms")


if __name__ == "__main__":
    main()
