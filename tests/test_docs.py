"""The README and the manual point at things that exist, and the README's examples work."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from roadsim.mapfile.reader import read_map
from roadsim.ui import launch
from tests.cli.runner import roadsim
from tests.games.examples import DOCS, examples

PROJECT = Path(__file__).parents[1]
README = PROJECT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]


def links(page):
    return re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in links(page):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_every_page_and_picture_can_be_reached():
    linked = {page.parent / file for page in PAGES for file, _ in links(page)}
    assert {path for path in DOCS.rglob("*") if path.is_file()} <= linked


def test_the_manual_stays_short():
    assert sum(len(page.read_text("utf-8").encode()) for page in PAGES) <= 143_000


def test_the_readme_opens_with_a_small_gif():
    file, _ = links(README)[0]
    assert file.endswith(".gif")
    assert (PROJECT / file).stat().st_size < 3_000_000


def test_the_town_in_that_gif_is_sound():
    assert not read_map(PROJECT / "tools" / "pictures" / "demo.map").warnings


def test_the_architecture_page_names_real_files_and_folders():
    named = re.findall(r"`([\w/]+(?:\.py|/))`", (DOCS / "architecture.md").read_text("utf-8"))
    folders = PROJECT, PROJECT / "roadsim", PROJECT / "roadsim" / "sim"
    assert named
    for name in named:
        assert any((folder / name).exists() for folder in folders), name


def test_the_readme_commands_run_or_reach_their_window(tmp_path, monkeypatch):
    class WindowOpens(Exception):
        pass

    def open_window(size):
        raise WindowOpens

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "open_window", open_window)
    text = "".join(example.text for example in examples(README) if example.language == "sh")
    commands = re.findall("^roadsim (.*)", text, re.MULTILINE)
    assert commands
    for command in commands:
        try:
            done = roadsim(*shlex.split(command, comments=True))
        except WindowOpens:
            continue
        assert done.code == 0, (command, done.err)


def test_the_readme_script_runs(capsys):
    (script,) = (example.text for example in examples(README) if example.language == "python")
    exec(script, {})
    assert "Police 1 arrived" in capsys.readouterr().out


def add_rule(package, rule, call):
    rules, anchor = package / "sim/driving/rules.py", "    slow_for_bends(traffic"
    source = rules.read_text("utf-8").replace(anchor, f"    {call}{anchor}")
    rules.write_text(f"{source}\n\n{rule}", "utf-8")


def add_lane(package, row):
    users = package / "network/users.py"
    users.write_text(re.sub(r"Use\.BUS: .*", row, users.read_text("utf-8")), "utf-8")


def worked_example(heading):
    """Its changes to the package, and a script that runs its test."""
    page = (DOCS / "architecture.md").read_text("utf-8")
    section = page.split(f"## Adding {heading}")[1].split("\n## ")[0]
    *changes, test = map(dedent, re.findall(r"```python\n(.*?) *```", section, re.DOTALL))
    call = re.search("def (test_.*):", test)[1]
    return changes, f"{test}\nwith suppress(AssertionError):\n    {call}\n    print({heading!r})\n"


def test_the_worked_examples_are_true_and_run_with_the_compiler_off(tmp_path):
    rule, rule_script = worked_example("a rule")
    lane, lane_script = worked_example("a kind of lane")
    for folder in ("roadsim", "tests/sim"):
        shutil.copytree(PROJECT / folder, tmp_path / folder)

    def passing():
        script = f"from contextlib import suppress\n{rule_script}{lane_script}"
        env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).splitlines()

    assert passing() == []
    add_rule(tmp_path / "roadsim", *rule)
    add_lane(tmp_path / "roadsim", *lane)
    assert passing() == ["a rule", "a kind of lane"]
