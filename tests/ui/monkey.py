"""A seeded monkey at the real window: clicks, drags, keys, resizes, saves, building, rewinding.

    python -m tests.ui.monkey --events 100000 --seed 1

It fails on any exception, on a screen that Esc cannot leave for the menu, on a game that will not
run again, and on memory that keeps growing.
"""

import argparse
import contextlib
import gc
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE, MOUSE_BUTTON_RIGHT, key

from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import read_plan
from roadsim.ui.city import keys
from roadsim.ui.city.screen import CityScreen
from roadsim.ui.city.state.commands import Build, ChooseBus, ChooseStage
from roadsim.ui.kit.options import Options
from roadsim.ui.mazes.openers import MAZES
from roadsim.ui.menu import Menu
from tests.games.grow.players import failing_town
from tests.ui.city.town import COMMUTER_TOWN, TOWN, point_of
from tests.ui.player import open_player, world_of

BUTTONS = [MOUSE_BUTTON_LEFT] * 4 + [MOUSE_BUTTON_RIGHT] * 2 + [MOUSE_BUTTON_MIDDLE]
MODIFIERS = [0] * 6 + [key.MOD_SHIFT, key.MOD_SHIFT, key.MOD_CTRL, key.MOD_ALT, key.MOD_COMMAND]
ARROWS = [key.LEFT, key.RIGHT, key.UP, key.DOWN]
KEYS = [
    *keys.BY_SYMBOL,
    *range(key.A, key.Z + 1),
    *ARROWS * 6,
    *[key.ENTER] * 5,
    *(key.BACKSPACE, key.PAGEUP, key.PAGEDOWN, key.LSHIFT, key.F4, key.F8, key.DELETE, 0),
    *(None, key.LCOMMAND, key.F5, key.F9),
]
SIZES = [(960, 600), (1280, 720), (320, 200), (1, 1), (1000, 300), (501, 877), (1601, 903)]
OWN_MAPS = {"own map": TOWN, "trips": COMMUTER_TOWN, "short shift": COMMUTER_TOWN}
DRAWN_SHARE = 0.12  # of the events are followed by a frame, which costs far more than they do
WAITING_SHARE = 0.2  # of the events wait for the other threads
MOST_CARS = 400  # beyond it the monkey turns traffic down, or memory would rightly grow
MOST_DEMAND_PERCENT = 200
MOST_GROWTH_MB = 60
PAGES = {
    "Hard": "Dispatch",
    "The causeways": "Dispatch",
    "First fix": "Puzzles",
    "Two Banks": "Grow a town",
}


class Monkey:
    def __init__(self, player, seed, folder):
        self.player, self.window = player, player.window
        self.random = random.Random(seed)
        random.seed(seed)  # the menu's games draw their seeds from here
        self.map_file = folder / "town.map"
        self.town = TOWN
        self.window.options = Options(recorder=Recorder(folder / "monkey.orders"))
        self.screens_seen, self.done = Counter(), Counter()
        self.tour = [
            *OWN_MAPS,
            "Hard",
            "New map",
            "First fix",
            "The causeways",
            *MAZES,
            "Two Banks",
            "failing town",
        ]
        self.weights = {
            self.click: 200, self.click_a_car: 50, self.click_a_button: 90, self.drag: 70,
            self.half_a_gesture: 50, self.press: 330, self.half_a_key: 30, self.type: 40,
            self.scroll: 60, self.look_away: 15, self.wait: 30, self.edit_map: 12, self.resize: 5,
            self.build: 40, self.use_a_card: 12, self.draw_a_bus_line: 6,
            self.rewind: 15, self.wait_long: 2, self.use_the_window_keys: 0.4,
        }  # fmt: skip

    def play(self, events, events_a_game):
        for event in range(events):
            if event % events_a_game == 0:
                self.open_next_game()
            # Mostly the world's thread is left to race the input, as it does in play.
            self.player.waits = self.random.random() < WAITING_SHARE
            self.random.choices(list(self.weights), self.weights.values())[0]()
            # Several events often arrive between two frames, and meet the buttons of the first.
            if self.random.random() < 0.6:
                self.player.send("on_update", self.random.choice([0, 0.016, 0.05, 0.2]))
            if self.random.random() < DRAWN_SHARE:
                self.player.draw()
            self.screens_seen[type(self.window.top).__name__] += 1
            self.thin_the_traffic()

    def open_next_game(self):
        name = self.tour.pop(0)
        self.tour.append(name)
        self.player.waits = True
        if self.window.screens:
            self.check_not_stuck()
        if name in OWN_MAPS:
            self.town = OWN_MAPS[name]
            self.map_file.write_text(self.town, encoding="utf-8")
            flags = {"mode": "dispatch", "shift_s": 20} if name == "short shift" else {}
            self.player.open(read_plan(self.map_file, **flags))
        elif name == "failing town":
            self.player.open(failing_town())
        else:
            if name != "New map":
                self.player.click_on(PAGES.get(name, "Mazes"))
            self.player.click_on(name)
        if self.player.sees("Save this map first?"):
            self.player.click_on(self.random.choice(["Save", "Don't save"]))
        self.player.frames()

    def check_not_stuck(self):
        """Whatever came before, Esc reaches the menu, and a city can be set running."""
        player, window = self.player, self.window
        player.waits = True
        player.send("on_deactivate")
        player.resize(960, 600)
        if isinstance(window.top, Menu):
            player.press(key.ESCAPE)  # it may be showing the mazes
        for _ in range(6):
            if not isinstance(window.top, Menu):
                player.press(key.ESCAPE)
                player.frames()
        assert isinstance(window.top, Menu), f"Esc does not leave {window.top}"
        assert len(window.screens) <= 3, f"screens pile up: {window.screens}"
        city = window.screens[-2]
        if isinstance(city, CityScreen) and city.runs_behind_menu:
            player.press(key.ESCAPE)
            if city.play.choices.is_rewinding:
                player.press(key.R)
            if city.play.choices.paused:
                player.press(key.SPACE)
            if city.play.choices.nuke_armed:
                player.press(key.N)
            steps = world_of(city).steps
            player.press(key.ESCAPE)
            player.wait(0.5)
            assert world_of(city).steps > steps, "the city does not run"

    def thin_the_traffic(self):
        top = self.window.top
        if isinstance(top, CityScreen) and (
            top.state.frame.civilians_wanted > MOST_CARS
            or top.state.frame.demand_percent > MOST_DEMAND_PERCENT
        ):
            self.player.press(key.J)

    def point(self):
        rect = self.window.surface.rect.inset(-20)
        return self.random.uniform(rect.x, rect.right), self.random.uniform(rect.y, rect.bottom)

    def how(self):
        return self.random.choice(BUTTONS), self.random.choice(MODIFIERS)

    def click(self):
        self.player.click(*self.point(), *self.how())

    def click_a_car(self):
        top = self.window.top
        if isinstance(top, CityScreen) and len(
            cars := top.state.frame.cars_within(*top.camera.visible_m)
        ):
            self.player.click(
                *top.state.on_screen(cars[self.random.randrange(len(cars))]), *self.how()
            )

    def click_a_button(self):
        if spots := self.window.surface.hotspots.all:
            self.player.click(*self.random.choice(spots).rect.center, *self.how())

    def drag(self):
        self.player.drag(*self.point(), *self.point(), *self.how())

    def build(self):
        """A stroke short enough to be allowed, now and then."""
        top = self.window.top
        if isinstance(top, CityScreen):
            if not top.play.choices.tool:
                self.player.press(key.G)
            self.player.press(
                self.random.choice([key.Q, key.E, key.V, *range(key.KEY_1, key.KEY_9 + 1)])
            )
            x, y = self.point()
            to = (each + self.random.choice([0, self.random.uniform(-200, 200)]) for each in (x, y))
            self.player.drag(x, y, *to, MOUSE_BUTTON_LEFT, self.random.choice(MODIFIERS))
            self.done["edits"] += top.has_unsaved_map

    def use_a_card(self):
        """Some clicks in a row on that of a street or a junction."""
        top = self.window.top
        if not (isinstance(top, CityScreen) and top.play.choices.tool and top.city.has_roads):
            return
        self.player.press(key.Q)
        arms = np.bitwise_count(top.city.arms)
        roads = np.argwhere(arms >= min(arms.max(), self.random.choice([1, 4])))
        y, x = self.random.choice(roads.tolist())
        self.player.click(*point_of(top, (x, y)))
        self.click_on_the_card(5)

    def draw_a_bus_line(self):
        """Or change one that is there."""
        top = self.window.top
        if not (isinstance(top, CityScreen) and top.play.choices.tool and top.city.has_roads):
            return
        self.player.press(key.O)
        roads = np.argwhere(top.city.arms).tolist()
        *stops, end = (point_of(top, (x, y)) for y, x in self.random.choices(roads, k=5))
        for stop in stops:
            self.player.click(*stop)
        self.player.drag(*stops[-1], *self.random.choice([end, self.point()]))
        self.click_on_the_card(2)
        self.done["bus lines"] += bool(top.state.frame.city.settings.buses)

    def click_on_the_card(self, times):
        for _ in range(times):
            self.player.draw()
            spots = self.window.surface.hotspots.all
            if spots := [s for s in spots if isinstance(s.action, Build | ChooseBus | ChooseStage)]:
                spot = self.random.choice(spots)
                self.done[type(getattr(spot.action, "sketch", spot.action)).__name__] += 1
                self.player.click(*spot.rect.center)

    def rewind(self):
        top = self.window.top
        if isinstance(top, CityScreen):
            if not top.play.choices.is_rewinding:
                self.player.press(key.R)
            self.player.draw()
            if track := next(
                (
                    s.rect
                    for s in self.window.surface.hotspots.all
                    if s.grab and s.name == "Timeline"
                ),
                None,
            ):
                self.player.drag(*track.center, *self.point())
                self.player.catch_up()
            self.done["rewinds"] += top.state.game_view.span.is_past
            self.player.press(self.random.choice([key.ENTER, key.ENTER, key.R, key.SPACE]))

    def half_a_gesture(self):
        """A press with no release, a release with no press, or a drag with neither."""
        event = self.random.choice(["on_mouse_press", "on_mouse_release", "on_mouse_drag"])
        motion = (1, 1) if event == "on_mouse_drag" else ()
        self.player.send(event, *self.player.in_window(*self.point()), *motion, *self.how())

    def press(self):
        self.player.press(self.random.choice(KEYS), self.random.choice(MODIFIERS))

    def half_a_key(self):
        event = self.random.choice(["on_key_press", "on_key_release"])
        self.player.send(event, self.random.choice(KEYS), 0)

    def type(self):
        self.player.type(self.random.choice("nsewudf*? Aé市%{\\\r\t😀"))

    def scroll(self):
        amount = self.random.choice([1, -1, 0, 0.07, -0.3, 3, -3, 120, -1e6])
        self.player.scroll(*self.point(), amount)

    def look_away(self):
        self.player.leave() if self.random.random() < 0.5 else self.player.send("on_deactivate")

    def wait(self):
        self.player.move(*self.point())
        self.pass_time(1)

    def wait_long(self):
        self.pass_time(25)

    def pass_time(self, seconds):
        for _ in range(4 * seconds):
            self.player.send("on_update", 0.25)

    def resize(self):
        self.player.resize(*self.random.choice(SIZES))

    def use_the_window_keys(self):
        self.player.press(self.random.choice([key.F11, key.F12]))
        self.player.settle()
        if self.window.fullscreen:
            self.player.press(key.F11)
            self.player.settle()

    def edit_map(self):
        head, grid = self.town.split("\n\n")
        rows = [list(row) for row in grid.splitlines()]
        for _ in range(self.random.choice([1, 3, 40])):
            row = self.random.choice(rows)
            row[self.random.randrange(len(row))] = self.random.choice("++++--||gg~P14t>v/o")
        rows = [["g"] * 5] * self.random.choice([0, 0, 1, 3]) + rows
        width, height = self.random.choice([(99, 99)] * 3 + [(12, 8), (1, 1), (30, 2)])
        grid = "\n".join("".join(row[:width]) for row in rows[:height])
        fault = self.random.choice([""] * 8 + ["?", "\t", "\0"])
        self.map_file.write_text(f"{head}\n\n{fault}{grid}\n", encoding="utf-8")
        if self.random.random() < 0.05:
            self.map_file.unlink()


@contextlib.contextmanager
def monkey_at(player, seed, folder):
    monkey = Monkey(player, seed, folder)
    player.window.quit = lambda: None
    try:
        with contextlib.chdir(folder):
            yield monkey
    finally:
        del player.window.quit
        player.reset()


def resident_mb():
    gc.collect()
    if sys.platform != "linux":
        return float("nan")
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rounds, memory_mb = 20, []
    with tempfile.TemporaryDirectory() as folder, open_player((960, 600)) as player:
        os.environ["ROADSIM_DATA"] = folder
        with monkey_at(player, arguments.seed, Path(folder)) as monkey:
            for done in range(1, rounds + 1):
                monkey.play(arguments.events // rounds, events_a_game=250)
                memory_mb.append(resident_mb())
                events = done * (arguments.events // rounds)
                print(f"{events:>9,} events  {memory_mb[-1]:5.0f} MB", flush=True)
            monkey.check_not_stuck()
    print("Events on each screen:", dict(monkey.screens_seen.most_common()), dict(monkey.done))
    quarter = rounds // 4
    growth_mb = min(memory_mb[-quarter:]) - min(memory_mb[quarter : 2 * quarter])
    print(f"Memory grew by {growth_mb:.0f} MB from the second quarter to the last.")
    if growth_mb > MOST_GROWTH_MB:
        sys.exit(f"That is more than {MOST_GROWTH_MB} MB.")


if __name__ == "__main__":
    main()
