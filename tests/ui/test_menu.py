import json

import pytest
from arcade import key

from roadsim.runtime.plan import read_plan
from tests.ui.city.town import TOWN


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def write_town(path):
    path.write_text(TOWN.replace("Testville", path.stem), encoding="utf-8")
    return path


def listed(player):
    player.press(key.ESCAPE)
    return [text for text in player.texts() if text.lower().endswith(".map") and " " not in text]


def test_recent_maps_come_first_and_then_those_in_the_current_folder(player, folder):
    for name in ("b.map", "A.MAP", ".hidden.map", "notes.txt"):
        write_town(folder / name)
    (folder / "folder.map").mkdir()
    for name in ("old.map", "gone.map", "new.map"):
        player.open(read_plan(write_town(folder.parent / name)))
    player.open(read_plan("classic"))
    (folder.parent / "gone.map").unlink()
    assert listed(player) == ["new.map", "old.map", "A.MAP", "b.map"]
    player.click_on("b.map")
    assert [screen.city.name for screen in player.window.screens] == ["b"]
    assert listed(player) == ["b.map", "new.map", "old.map", "A.MAP"]


def test_the_wheel_reaches_the_maps_that_do_not_fit(player, folder):
    for number in range(20):
        write_town(folder / f"{number:02}.map")
    player.open(read_plan("classic"))
    player.press(key.ESCAPE)
    player.scroll(*player.find("00.map").center, -99)
    player.click_on("19.map")
    assert player.window.top.city.name == "19"


def test_a_broken_map_names_its_error_and_the_game_plays_on(player, folder):
    (folder / "bad.map").write_text("-g-\n-?-\n")
    screen = player.open(read_plan("classic"))
    player.press(key.ESCAPE)
    player.click_on("bad.map")
    assert player.sees('bad.map:2:2: "?" is not a tile')
    assert player.window.screens[0] is screen


@pytest.mark.parametrize("content", ["", "{", "[1, null]", "[" * 9999, json.dumps(["\0", ""])])
def test_a_damaged_list_of_recent_maps_starts_afresh(player, folder, user_data, content):
    (user_data / "recent-maps.json").write_text(content)
    player.open(read_plan(write_town(folder.parent / "town.map")))
    assert listed(player) == ["town.map"]
