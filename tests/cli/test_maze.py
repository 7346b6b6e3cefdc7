import json
import re
import shlex
from pathlib import Path

import pytest

from roadsim.cli.app import invoke


@pytest.fixture
def report(capsys):
    def played(*arguments):
        assert invoke(["maze", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return played


def test_a_scripted_game_reports_its_score_and_stores_none(report, tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSIM_DATA", str(tmp_path / "data"))
    (path := tmp_path / "mine.txt").write_text("A0o00B\n111111\n")
    legend = ["--wall", "1", "--floor", "0", "--start", "A", "--exit", "B", "--prize", "o=40"]
    game = report("prize", path, *legend, "--keys", "ddddd")
    assert (game["finished"], game["position"], game["score"]) == (True, [5, 0], 139)
    assert not (tmp_path / "data").exists()


def test_maze_run_is_new_each_time_and_names_the_seed_that_repeats_it(report):
    games = [report("run") for _ in range(3)]
    assert len({tuple(game["rows"]) for game in games}) > 1
    assert report("run", "--seed", games[0]["seed"]) == games[0]
    assert all(games[0]["rows"][y][x] not in "12t" for x, y in games[0]["letters"].values())


def test_the_cubes_solution_gets_out(report, capsys):
    solution = report("cube", "--seed", 4)["solution"]
    assert report("cube", "--seed", 4, "--keys", solution[:2])["solution"] == solution[2:]
    assert invoke(["maze", "cube", "--seed", 4, "--keys", solution]) == 0
    assert capsys.readouterr().out.startswith("Out in 0 minutes and ")


def test_bundled_mazes_open_by_name(report):
    assert report("prize") == report("prize", "garden") != report("prize", "Palace")
    assert report("rooms", "--seed", 1, "--keys", "wwwwwwww")["found"] == [
        "Front desk",
        "Main hall",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["maze", "prize", "nowhere"], "garden, spiral, palace"),
        (["maze", "rooms", "."], "folder"),
        (["maze", "cube", "--keys", "na"], "--keys:1:2: 'a'"),
        (["maze", "run", "--seed", "-1"], "--seed"),
        (["maze", "run", "--size", "big"], "WxH"),
        (["pen", "C#E7Q2"], "1:5: unknown pen command 'Q'"),
    ],
)
def test_bad_input_is_refused(capsys, arguments, words):
    assert invoke(arguments) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert not printed.out


def test_pen_prints_the_outline(capsys):
    assert invoke(["pen", "C#E2S2W1C-1C#N2"]) == 0
    assert capsys.readouterr().out == "###\n# #\n#-#\n"


def test_the_examples_in_the_manual_print_what_it_says(capsys, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "mazes.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`(\w+\.\w+)`:\n\n```\w*\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(content, encoding="utf-8")
    examples = re.findall(r"^\$ roadsim (.*)\n([^$`]*)", page, re.MULTILINE)
    assert len(examples) == 4
    for command, printed in examples:
        assert invoke(shlex.split(command)) == 0
        assert capsys.readouterr().out == printed
