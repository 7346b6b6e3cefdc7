"""Importing from the menu, against the mock of Nominatim and Overpass."""

import pytest
from arcade import key

from roadsim.ui.importing import Importing
from tests.cli.test_download import DATA, server  # noqa: F401


@pytest.fixture
def form(player, tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSIM_CACHE", str(tmp_path / "cache"))  # for the other process
    (tmp_path / "near.osm").write_text(DATA, encoding="utf-8")
    player.window.open_menu()
    player.click_on("Import a real town")
    return player.window.top


def test_a_place_is_found_saved_beside_an_older_map_and_opened(player, form, server, tmp_path):  # noqa: F811
    (older := tmp_path / "kerbourg.map").write_text("mine", encoding="utf-8")
    server.replies.append((200, {}, "[]"))
    player.type("Kerbourg")
    player.press(key.ENTER)
    assert player.sees("no place is called")
    player.click_on("Search")
    assert player.sees("Kerbourg, Bretagne")
    player.press(key.ENTER)
    assert player.window.top.city.source == tmp_path / "kerbourg-2.map"
    assert player.sees("Kept:") and older.read_text(encoding="utf-8") == "mine"


def test_a_file_of_the_folder_is_offered_and_cancelling_leaves_nothing(player, form, tmp_path):
    place = player.find("near.osm").center
    player.waits = False
    player.click(*place)
    assert player.sees("Cancel")
    player.press(key.ESCAPE)
    player.catch_up()
    assert isinstance(player.window.top, Importing) and player.sees("Search")
    assert [path.name for path in tmp_path.iterdir()] == ["near.osm"]
