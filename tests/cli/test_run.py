import csv
import io
import json
import os
import signal
import sys

import pytest

from roadsim.cli.app import invoke
from roadsim.runtime.game import Game
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.plan import Plan
from roadsim.sim.orders import Nuke
from roadsim.sim.world import Simulation
from tests.games.towns import TOWN, new_game


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.map").write_text(TOWN, "utf-8")
    (tmp_path / "run.orders").write_text("1 goto 1 1,8\n2 nuke 7\n6 then 1 17,0\n")
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(line, exit_code=0):
        assert invoke(["run", *line.split(), "--json"]) == exit_code
        out, run.warnings = capsys.readouterr()
        return json.loads(out)

    return run


def frames(path):
    by_time = {}
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            by_time.setdefault(float(row["time"]), []).append(row)
    return by_time


def test_the_figures_count_the_cars_now_on_the_road(run):
    figures = run("town.map --cars 5 --seconds 2 --orders run.orders --trace t.csv")
    whole = [row["kind"] for row in frames("t.csv")[2] if row["state"] != "wrecked"]
    assert (figures["time_s"], figures["step_s"]) == (2, 0.05)
    assert figures["police"] == whole.count("police") == len(whole) - figures["cars"]
    assert figures["wrecks"] == 7 - len(whole) > 0
    assert figures["mean_speed_mps"] > 0 and "score" not in figures
    assert "before 1 of its orders" in run.warnings


def test_a_trace_has_every_vehicle_five_times_a_second_and_changes_nothing(run):
    line = "town.map --cars 10 --seconds 3 --orders run.orders"
    assert run(f"{line} --trace t.csv") == run(line)
    trace = frames("t.csv")
    assert list(trace) == [tenths / 10 for tenths in range(0, 31, 2)]
    assert all([int(row["id"]) for row in rows] == list(range(1, 13)) for rows in trace.values())
    assert [row["kind"] == "police" for row in trace[0][:3]] == [True, True, False]
    assert (trace[1.8][6]["state"] == "wrecked", trace[2][6]["state"]) == (False, "wrecked")


@pytest.mark.parametrize("resumed_with", ["", "--orders run.orders", "--cars 20"])
@pytest.mark.parametrize("split", [2, 2.45])
def test_a_run_in_two_parts_is_the_whole_run(run, split, resumed_with):
    start = "town.map --cars 20 --auto --orders run.orders"
    whole = run(f"{start} --seconds 10 --trace whole.csv")
    run(f"{start} --seconds {split} --save a.save --trace first.csv")
    rest = run(f"a.save --seconds {10 - split} --save a.save --trace rest.csv {resumed_with}")
    assert rest["state_hash"] == whole["state_hash"] == run("a.save --seconds 0")["state_hash"]
    assert frames("first.csv") | frames("rest.csv") == frames("whole.csv")


def test_a_shift_runs_to_its_end_and_is_reported_in_words(capsys):
    assert invoke(["run", "town.map", "--cars", "5", "--auto"]) == 0
    report = capsys.readouterr().out
    assert report.startswith("Testville, after 300 s")
    assert all(words in report for words in ("Score", "answered of", "90th percentile", "km/h"))


def test_a_map_in_mph_is_reported_in_mph(folder, capsys):
    (folder / "ring.map").write_text("speed limit: 20 mph\n+-------+\n+-------+\n")
    assert invoke(["run", "ring.map", "--cars", "1", "--police", "0", "--reckless", "0"]) == 0
    assert 5 < float(capsys.readouterr().out.partition(" mph")[0].split()[-1]) < 22


def test_a_recording_is_checked_against_its_hash(run, folder):
    game, recorder = new_game(), Recorder(folder / "game.rec")
    recorder.follow(game)
    game.give(Nuke(9))
    game.step(33)
    recorder.close()
    assert run("game.rec")["state_hash"] == game.state_hash()
    recorder.path.write_bytes(recorder.path.read_bytes().replace(b"nuke 9", b"nuke 8"))
    assert run("game.rec", exit_code=1)["state_hash"] != game.state_hash()


def test_an_order_for_a_car_that_is_gone_is_a_warning(run, folder):
    (folder / "run.orders").write_text("1 nuke 7\n100 chase 1 7\n")
    assert run("town.map --cars 9 --seconds 101 --orders run.orders")["time_s"] == 101
    assert run.warnings.startswith('run.orders:2: skipped "100 chase 1 7": ')


def test_cars_that_do_not_fit_are_reported(run):
    assert run("town.map --cars 5000 --seconds 0")["cars"] < 5000
    assert "No room" in run.warnings


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("town.map --cars -1", "--cars must be"),
        ("town.map --cars 1000000000", "--cars must be"),
        ("town.map --trips -1", "--trips must be"),
        ("town.map --trip-log town.map", "would overwrite"),
        ("town.map --trip-log nowhere/t.csv", "cannot write"),
        ("a.save --trips 60", "Leave out --trips"),
        ("town.map --police 5000", "--police must be"),
        ("town.map --reckless nan", "--reckless must be"),
        ("town.map --seed -3", "--seed must be"),
        ("town.map --seconds -1", "--seconds must be"),
        ("town.map --seconds inf", "--seconds must be"),
        ("town.map --seconds nan", "--seconds must be"),
        ("town.map --mode race", "--mode"),
        ("town.map --mode sandbox --auto", "sandbox has none"),
        ("town.map --auto --police 0", "needs a police car"),
        ("town.map --trace nowhere/t.csv", "cannot write"),
        ("town.map --save .", "it is a folder"),
        ("town.map --save town.map", "would overwrite"),
        ("town.map --orders run.orders --trace run.orders", "would overwrite"),
        ("town.map --trace out --save out", "would overwrite"),
        ("town.map --orders none.orders", "none.orders: no such"),
        ("town.map --orders town.map", "town.map:1:1: "),
        ("town.map --orders far.orders", "far.orders:1: tile 40,1 is off the map"),
        ("none.save", "none.save: no such save"),
        ("a.save --seed 8", "Leave out --seed"),
        ("a.save --trace a.save", "would overwrite"),
    ],
)
def test_a_mistake_is_answered_before_any_work(folder, capsys, monkeypatch, line, words):
    new_game().save(folder / "a.save")
    (folder / "far.orders").write_text("500 goto 1 40,1")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(Plan, "start", lambda plan: pytest.fail("the work began"))
    assert invoke(["run", *line.split()]) == 2
    out, message = capsys.readouterr()
    assert words in message and not out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_leaves_whole_frames_and_one_press_a_save(capsys, monkeypatch, presses):
    step, handler = Game.step, signal.getsignal(signal.SIGINT)

    def interrupted(game, steps):
        for _ in range(presses * (game.world.steps == 40)):
            signal.raise_signal(signal.SIGINT)
        step(game, steps)

    monkeypatch.setattr(Game, "step", interrupted)
    line = "run town.map --cars 10 --seconds 1e6 --trace t.csv --save a.save"
    assert invoke(line.split()) == 130
    trace = frames("t.csv")
    assert 2 <= max(trace) <= 2.2 and all(len(rows) == 12 for rows in trace.values())
    assert os.path.exists("a.save") == (presses == 1)
    assert signal.getsignal(signal.SIGINT) is handler


def test_a_run_with_nothing_scheduled_steps_in_large_batches(run, monkeypatch):
    batches, step = [], Simulation.step
    monkeypatch.setattr(Simulation, "step", lambda world, n: (batches.append(n), step(world, n)))
    monkeypatch.setattr("roadsim.cli.run.BATCH_WALL_S", 1e9)
    run("town.map --seconds 100")
    assert sum(batches) == 2000 and len(batches) < 15


def test_a_terminal_is_shown_progress_and_standard_output_stays_clean(run, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert run("town.map --seconds 3")["time_s"] == 3
    assert "3 of 3 s" in terminal.getvalue()


def test_a_name_that_reads_like_a_rule_is_warned_of_in_a_map_and_in_an_order(folder, capsys):
    (folder / "a.map").write_text("street A: no entry\n+-A-+\n+---+")
    (folder / "a.orders").write_text("0.5\xa0set\xa0street\xa02,1:\xa0limit\xa030", "utf-8")
    assert invoke(["run", "a.map", "--seconds", "1", "--orders", "a.orders"]) == 0
    said = capsys.readouterr().err
    assert 'write "street A: closed"' in said and 'write "street 2,1: 30"' in said
