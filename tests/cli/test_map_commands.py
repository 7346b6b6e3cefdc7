import numpy as np
import pytest

from roadsim.base import assets
from roadsim.mapfile.reader import load_city
from tests.art.pcx_files import write_pcx
from tests.cli.runner import roadsim
from tests.mapfile.drawings import EVERY_STREET


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "town.map").write_bytes(b"; Mine\r\n+--+ --\r\n|1P|\r\n+--+\r\n")
    return tmp_path


def test_check_gives_rows_and_warnings_and_still_succeeds():
    done = roadsim("check", "town.map", "--json")
    assert done.code == 0
    assert done.json["rows"] == ["╔══╗g╞╡", "║1P║ggg", "╚══╝ggg"]
    assert [warning[:21] for warning in done.json["warnings"]] == ["town.map:2:6: warning"]
    assert "1 warning." in roadsim("check", "town.map").out


def test_check_counts_the_real_streets(folder):
    (folder / "a.map").write_text(EVERY_STREET)
    summary = "2 one-way streets, 1 roundabout, 1 flyover and 1 street name. No problems."
    assert summary in roadsim("check", "a.map").out
    assert roadsim("check", "a.map", "--json").json["closed_streets"] == 0


def test_check_tells_the_kinds_of_file_apart(folder):
    (folder / "colors.txt").write_text("#ff8800\n")
    write_pcx(folder / "a.pcx", np.zeros((2, 3), np.uint8), np.zeros((1, 3), np.uint8))
    assert roadsim("check", "colors.txt", "--json").json["colors"] == [[255, 136, 0]]
    assert "3x2 in 256 colors" in roadsim("check", "a.pcx").out
    assert "40 pixels a tile" in roadsim("check", assets.TILES).out


def test_check_follows_a_map_to_its_palette(folder):
    (folder / "a.map").write_text("palette: lost.pal\n+-+")
    done = roadsim("check", "a.map", "--json")
    assert (done.code, done.out) == (2, "")
    assert "lost.pal" in done.err


def test_a_file_wins_over_the_bundled_map_of_its_name(folder):
    (folder / "classic.map").write_text("--")
    assert load_city("classic.map").width == 2
    assert load_city("classic").width == 20


def test_fmt_rewrites_in_place_and_keeps_line_ends(folder):
    assert roadsim("fmt", "town.map").code == 0
    assert (folder / "town.map").read_bytes().decode() == "; Mine\r\n╔══╗ ╞╡\r\n║1P║\r\n╚══╝\r\n"
    assert "already" in roadsim("fmt", "town.map").out


def test_a_refused_fmt_leaves_the_file_alone(folder):
    (folder / "a.map").write_bytes("╞╡╞╡".encode())
    assert roadsim("fmt", "a.map", "--to", "ascii").code == 2
    assert (folder / "a.map").read_bytes() == "╞╡╞╡".encode()


def test_fmt_copies_a_bundled_map_but_never_rewrites_it():
    assert roadsim("fmt", "classic", "--to", "cp437").code == 2
    assert roadsim("fmt", "classic", "--to", "cp437", "-o", "mine.map").code == 0
    assert load_city("mine.map").rows == load_city("classic").rows


@pytest.mark.parametrize("command", [("new", "grid"), ("fmt", "classic")])
def test_nothing_is_overwritten_unasked(command):
    done = roadsim(*command, "-o", "town.map")
    assert done.code == 2
    assert "--force" in done.err
    assert load_city("town.map").width == 7
    assert roadsim(*command, "-o", "town.map", "--force").code == 0
    assert load_city("town.map").width > 7


def test_a_generated_map_starts_with_the_command_that_makes_it():
    made = roadsim("new", "city", "--seed", 9).out
    assert roadsim(*made.splitlines()[0].split()[2:]).out == made


def test_the_starters_settings_work_once_their_semicolons_go(folder):
    head, name, rest = roadsim("new", "blank").out.partition("name:")
    (folder / "a.map").write_text(head + name + rest.replace("; ", ""))
    assert load_city("a.map").settings.cars == 20


def test_maps_lists_what_can_be_played():
    for entry in roadsim("maps", "--json").json["maps"]:
        assert load_city(entry["name"]).name == entry["title"]
        assert entry["description"] in roadsim("maps").out


def test_route_gives_moves_and_directions():
    assert roadsim("route", "town.map", "0,0", "3,1", "--json").json["tiles"] == 4
    words = roadsim("route", "town.map", "0,0", "3,1").out.split()
    assert " ".join(words) == "4 tiles (48 m) from 0,0 to 3,1 east 3 to 3,0 south 1 to 3,1"


def test_no_route_is_exit_1():
    done = roadsim("route", "town.map", "0,0", "5,0", "--json")
    assert (done.code, done.json["tiles"]) == (1, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("route town.map 0,0 1,1", "town.map:3:2: 1,1 is not a road"),
        ("route town.map 0,0 9,9", "off the map"),
        ("route town.map 0,0 north", "Write X,Y"),
        ("check lost.map", "no such map"),
        ("check town", 'Did you mean "town.map"?'),
        ("new city --size 5000x9", "4096"),
        ("new city --size 0x9", "4096"),
        ("new city --size big", "WxH"),
        ("new city --seed -1", "seed"),
        ("new city -o no/folder.map", "cannot write"),
    ],
)
def test_bad_input_gets_one_clear_line(line, cause):
    done = roadsim(*line.split())
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert done.err.count("\n") == 1


def test_a_route_goes_round_a_barrier(tmp_path):
    path = tmp_path / "filter.map"
    path.write_text("barrier 4,0: bollards\n+-------+\n|       |\n+-------+", encoding="utf-8")
    assert roadsim("route", str(path), "1,0", "7,0").out.startswith("14 tiles")
