"""docs/maps.md and docs/commands.md say what the program does."""

import re
import shlex

import pytest

from roadsim.city.settings import Settings
from roadsim.cli.app import build_command
from roadsim.mapfile.bundled import bundled_paths
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.settings.setting_lines import KEYS
from tests.cli.runner import roadsim
from tools.pictures.maps import DOCS, listings, pictured_maps

MAPS_PAGE = (DOCS / "maps.md").read_text(encoding="utf-8")
COMMANDS_PAGE = (DOCS / "commands.md").read_text(encoding="utf-8")
LISTINGS = listings("maps.md")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for title, text in LISTINGS.items():
        (tmp_path / title).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("page", [MAPS_PAGE, COMMANDS_PAGE], ids=["maps", "commands"])
def test_every_command_runs(page):
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    assert lines
    for line in lines:
        done = roadsim(*shlex.split(line)[1:])
        assert done.code == 0, (line, done.err)


def test_the_examples_in_the_map_commands_help_run():
    for command in ("new", "check", "fmt", "route", "maps"):
        for example in re.findall("roadsim (.*)", roadsim(command, "-h").out.split("Example")[1]):
            done = roadsim(*example.replace("town.map", "new.map").split())
            assert done.code == 0, (example, done.err)


@pytest.mark.parametrize("name", pictured_maps())
def test_the_pictured_maps_are_sound(name):
    assert parse_map(pictured_maps()[name]).warnings == []


def test_the_tutorial_shows_real_output():
    assert roadsim("fmt", "town.map", "-o", "-").out == LISTINGS["town.map, after fmt"]
    assert roadsim("check", "draft.map").err == LISTINGS["roadsim check draft.map"]


def test_every_setting_is_listed_with_its_default():
    section = MAPS_PAGE.partition("## Settings")[2].partition("\n## ")[0]
    defaults = dict(re.findall(r"^\| `([a-z ]+)` \| (.*?) \|", section, re.MULTILINE))
    assert set(defaults) == set(KEYS)
    del defaults["palette"]
    lines = [f"{key}: {value[1:-1]}\n" for key, value in defaults.items() if value.startswith("`")]
    assert parse_city("".join(lines) + "--").settings == Settings()


def test_every_bundled_map_is_listed():
    section = MAPS_PAGE.partition("## Bundled maps")[2]
    assert set(re.findall(r"^\| `(.+?)`", section, re.MULTILINE)) == set(bundled_paths())


def test_every_flag_is_listed_under_its_command():
    sections = dict(re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", COMMANDS_PAGE, re.DOTALL | re.M))
    common = sections["Conventions"] + sections["World flags"]
    for name, command in build_command().commands.items():
        for each in getattr(command, "commands", {name: command}).values():
            for flag in (flag for option in each.params for flag in option.opts):
                assert flag[0] != "-" or flag in sections[name] + common, (name, flag)
