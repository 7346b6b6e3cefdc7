import os
import subprocess
import sys

import pytest

from roadsim.base.version import VERSION
from roadsim.cli import app
from tests.cli.runner import roadsim


def command_lines(command, words=()):
    yield words
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_lines(subcommand, (*words, name))


def test_every_command_has_help_with_an_example():
    lines = list(command_lines(app.build_command()))
    assert {words[0] for words in lines if words} == set(app.COMMANDS)
    for words in lines:
        done = roadsim(*words, "--help")
        assert done.code == 0
        assert " ".join(["roadsim", *words]) in done.out.partition("Example")[2], words


@pytest.mark.parametrize("words", [[], ["maze"]])
def test_no_summary_in_a_list_of_commands_is_cut_short(words):
    listed = roadsim(*words, "--help").out.partition("Commands:")[2]
    assert listed and "..." not in listed


def test_version():
    assert roadsim("--version").out == f"roadsim {VERSION}\n"


@pytest.mark.parametrize("arguments", [[], ["classic"], ["a.map", "--cars", "5"], ["--cars", "5"]])
def test_without_a_command_it_plays(arguments):
    assert app._with_command(arguments) == ["play", *arguments]


def test_without_a_map_it_opens_the_default_city_with_orders_too(monkeypatch, tmp_path):
    opened, orders = [], tmp_path / "a.orders"
    orders.write_text("1 stop 1")
    monkeypatch.setattr("roadsim.ui.launch.play", lambda plan, *_: opened.append(plan.city.name))
    assert roadsim().code == roadsim("--orders", orders).code == 0
    assert opened == ["Wrenmouth", "Wrenmouth"]


@pytest.mark.parametrize(("typed", "meant"), [("chek", "check"), ("harbour", "harbor")])
def test_a_misspelled_command_or_map_gets_a_suggestion(typed, meant):
    done = roadsim(typed)
    assert done.code == 2
    assert f'Did you mean "{meant}"?' in done.err


@pytest.mark.parametrize(("raised", "code"), [(KeyboardInterrupt, 130), (MemoryError, 2)])
def test_ctrl_c_and_a_full_memory_end_without_a_traceback(monkeypatch, raised, code):
    def interrupted(name):
        raise raised

    monkeypatch.setattr("roadsim.cli.check.read_map", interrupted)
    assert roadsim("check", "classic").code == code


def test_a_file_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "a.map").write_text("+-\x1b[2J-+\x9b\u202e", encoding="utf-8")
    done = roadsim("check", tmp_path / "a.map")
    assert done.code == 2
    assert done.err.replace("\n", "").isprintable()


def test_an_ascii_console_shows_look_alikes_with_the_caret_in_line(tmp_path):
    (tmp_path / "café.map").write_text("╞═╦x╡\n  ╨", encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-m", "roadsim", "check", "café.map"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    headline, *excerpt = done.stderr.decode("ascii").splitlines()
    assert done.returncode == 2
    assert headline.startswith("cafe.map:1:4: ")
    assert excerpt == ["    --+x-", "       ^"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("new blank >/dev/full", 2, "No space left"),
        ("--help >/dev/full", 2, "No space left"),
        ("maps --json >&-", 2, "it is closed"),
        ("new blank --size 999x999 | head -c 1", 0, ""),
        ("check nowhere.map 2>/dev/full", 2, ""),
        ("check classic 2>&-", 0, ""),
    ],
)
def test_a_full_or_closed_output_ends_without_a_traceback(line, code, words):
    command = ["sh", "-c", f'"$0" -m roadsim {line}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == code
    assert words in done.stderr and len(done.stderr.splitlines()) == bool(words)


@pytest.mark.parametrize("arguments", [["--help"], ["play", "--help"], ["check", "classic"]])
def test_help_and_check_load_neither_the_compiler_nor_the_window(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "roadsim", *arguments]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in loaded and not loaded & {"numba", "arcade", "pyglet"}
