from arcade import key

from tests.mapfile.osm.sketch import Sketch


def drop(player, path):
    player.send("on_file_drop", 10, 10, [str(path)])
    player.frames()
    return player.window.top


def test_dropped_data_is_imported_once_and_credited(player, screen, tmp_path):
    Sketch().grid().write(data := tmp_path / "plougrescant.osm")
    assert drop(player, data).city.source == tmp_path / "plougrescant.map"
    assert player.sees("© OpenStreetMap contributors") and player.sees("Kept:")
    drop(player, data)
    assert player.sees("imported before")


def test_a_file_that_cannot_be_imported_leaves_the_game_running_and_no_map(
    player, screen, tmp_path
):
    (data := tmp_path / "cut.osm").write_text("<osm><node", encoding="utf-8")
    drop(player, data)
    assert player.sees("cut.osm")
    player.press(key.ESCAPE)
    assert player.window.top is screen
    assert not (tmp_path / "cut.map").exists()


def test_a_dropped_map_is_opened(player, screen, tmp_path):
    (path := tmp_path / "ring.map").write_text("+-+\n+-+\n", encoding="utf-8")
    assert drop(player, path).city.name == "ring"
