"""Every example on the pages about the API, the formats and the dispatch game."""

import doctest
import re
import runpy
import shlex
import subprocess
import sys

import pytest

import roadsim
from roadsim.cli.app import invoke
from roadsim.sim.vehicles import MODELS, Activity
from tests.games.examples import DOCS, examples, save_titled


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_api_page_prints_what_it_says():
    text = "\n".join(example.text for example in examples("api.md") if example.language == "pycon")
    for source in (text, roadsim.__doc__):
        test = doctest.DocTestParser().get_doctest(source, {}, "api", None, 0)
        failed, attempted = doctest.DocTestRunner().run(test)
        assert attempted and not failed


def test_the_api_page_has_no_example_that_goes_untried():
    others = [example.title for example in examples("api.md") if example.language != "pycon"]
    assert others == ["watch.py", *JOBS, "policies.py"]  # the first runs among the window's tests


JOBS = ["travel_time.py", "timings.py", "flow_density.py", "closure.py"]


def test_the_four_experiments_run_and_show_what_they_should(tmp_path, monkeypatch, capsys):
    def printed(script):
        runpy.run_path(script, run_name="__main__")
        return [*map(float, re.findall(r"[-+]?\d[\d.]*", capsys.readouterr().out))]

    monkeypatch.chdir(tmp_path)
    save_titled("api.md", tmp_path)
    (time_s, meters), timings, diagram, (opened, closed) = map(printed, JOBS)
    assert 280 < meters < 500 and meters / 14 < time_s < 120
    assert timings[1] < timings[0] and timings[-1] < 0
    densities, flows = diagram[::2], diagram[1::2]
    assert densities == sorted(densities) and flows[0] < max(flows) > flows[-1]
    assert opened > 400 and closed == 0


def test_two_policies_are_compared_in_a_process_pool(tmp_path):
    save_titled("api.md", tmp_path)
    script = tmp_path / "policies.py"
    script.write_text(script.read_text().replace("range(20)", "range(2)"))  # for speed
    printed = subprocess.check_output([sys.executable, script], text=True)
    oldest, nearest, gain, error = map(int, re.findall(r"[-+]?\d+", printed))
    assert oldest > 0 and nearest > 0 and error >= 0
    assert gain == pytest.approx(nearest - oldest, abs=1)


@pytest.mark.parametrize("page", ["formats.md", "dispatch.md"])
def test_each_run_command_succeeds(page, tmp_path):
    save_titled(page, tmp_path)
    lines = [line for example in examples(page) for line in example.text.splitlines()]
    commands = [
        shlex.split(line, comments=True) for line in lines if line.startswith("roadsim run")
    ]
    assert commands
    for command in commands:
        assert invoke(command[1:]) == 0, command


def test_the_reference_names_everything_public():
    reference = (DOCS / "api.md").read_text("utf-8").partition("## Reference")[2]
    names = [*roadsim.__all__, *vars(roadsim.World), *roadsim.EventKind.__members__]
    missing = [n for n in names if not n.startswith("_") and not re.search(rf"`{n}[`(]", reference)]
    assert not missing


def test_the_formats_page_lists_every_word_of_a_trace():
    page = (DOCS / "formats.md").read_text("utf-8")
    words = [model.name for model in MODELS] + [activity.name.lower() for activity in Activity]
    assert not [word for word in words if f"`{word}`" not in page]
