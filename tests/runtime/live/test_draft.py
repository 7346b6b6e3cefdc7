import os
import random
from contextlib import suppress

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TREES
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import Bulldoze, Paint, Road
from roadsim.mapfile.reader import load_city
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.live.timeline import Timeline
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.orders_file import parse_orders
from roadsim.runtime.storage.spare_copies import find_lost_work
from tests.mapfile.building.sketching import TOWNS, any_sketch

TOWN = "; Åby\nname: Åby  ; so it is spelled\n\n+---+..\n|...|..\n+---+..\n"
TREE = Paint((1, 1), (1, 1), TREES)
AS_SAVED = {
    "plain": lambda text: text.encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "town.map"
    path.write_text(TOWN, encoding="utf-8")
    return path


def drafted(source, **flags):
    game = read_plan(source, **flags).start()
    return game, Draft(Timeline(game))


def build_at_random(game, draft, dice, count):
    for _ in range(count):
        with suppress(RoadsimError):
            if (roll := dice.random()) < 0.25:
                draft.undo() if roll < 0.15 else draft.redo()
            else:
                draft.build(any_sketch(dice, game.city))
        game.step(dice.randrange(8))


@pytest.mark.parametrize(("town", "saving"), [*zip([*TOWNS, "typed"], AS_SAVED, strict=True)])
def test_any_run_of_edits_undone_gives_the_same_bytes(path, town, saving):
    path.write_bytes(content := AS_SAVED[saving](TOWNS[town]))
    game, draft = drafted(path, cars=6)
    dice = random.Random(town + saving)
    while not draft.status.is_unsaved:  # since a run may undo all that it built
        build_at_random(game, draft, dice, 30)
    assert draft.save().path == path and (edited := path.read_bytes()) != content
    assert load_city(path).text == game.city.text
    undone = 0
    while draft.status.can_undo:
        draft.undo()
        undone += 1
    draft.save()
    assert path.read_bytes() == content
    for _ in range(undone):
        draft.redo()
    draft.save()
    assert path.read_bytes() == edited


@pytest.mark.parametrize("town", TOWNS)
def test_a_recording_goes_on_through_any_edits(path, town):
    path.write_text(TOWNS[town], encoding="utf-8")
    game, draft = drafted(path, cars=6)
    with Recorder(recording := path.with_suffix(".orders")).following(game):
        build_at_random(game, draft, random.Random(town), 25)
    assert "\nand put " in recording.read_text(encoding="utf-8")
    replay = read_plan(recording).start()
    replay.step(game.world.steps)
    assert replay.replay_agrees and replay.city.rows == game.city.rows


@pytest.mark.parametrize(
    "text", ["and put 1,1 t", "1 stop 1\nand put 1,1 t", "1 open 1,1\nand stop 1"]
)
def test_and_joins_nothing_but_edits(text):
    with pytest.raises(RoadsimError, match="Give this order a time"):
        parse_orders(text)


@pytest.mark.parametrize("saving", AS_SAVED)
def test_saving_changes_only_what_was_edited(path, saving):
    path.write_bytes(AS_SAVED[saving](TOWN))
    _, draft = drafted(path)
    draft.build(Road(RoadKind.TWO_WAY, (4, 1), (6, 1)))
    assert draft.status.is_unsaved
    draft.save()
    assert path.read_bytes() == AS_SAVED[saving](TOWN.replace("|...|..", "|...+--"))
    assert not draft.status.is_unsaved


@pytest.mark.parametrize("theirs", [TOWN + "; mine\n", "", "\0"])
def test_an_editors_change_is_never_overwritten_and_never_wipes_out_work(path, theirs):
    game, draft = drafted(path)
    draft.build(TREE)
    with pytest.raises(RoadsimError, match="unsaved work"):
        draft.reload(load_city(path), (0, 0))
    path.write_text(theirs, encoding="utf-8")
    saved = draft.save()
    assert saved.path.name == "town-2.map" and "another program" in saved.why_a_copy
    assert path.read_text(encoding="utf-8") == theirs
    assert load_city(saved.path).rows == game.city.rows
    draft.undo()
    assert draft.save().path == saved.path


def test_a_read_only_map_is_saved_as_a_copy(path, monkeypatch):
    _, draft = drafted(path)
    draft.build(TREE)
    monkeypatch.setattr(os, "access", lambda *_: False)  # a superuser may write anything
    assert "read-only" in draft.save().why_a_copy and path.read_text(encoding="utf-8") == TOWN


def test_a_bundled_map_is_saved_as_a_copy_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my-cross-stop.map", "my-cross-stop-2.map"):
        game, draft = drafted("cross-stop")
        content = game.city.source.read_bytes()
        draft.build(Bulldoze((0, 0), (9, 0)))
        assert draft.save().path == tmp_path / name
        assert game.city.source.read_bytes() == content


def test_unsaved_work_outlives_its_game_until_it_is_saved(path):
    game, draft = drafted(path)
    draft.build(TREE)
    draft.keep_spare_copy()
    assert find_lost_work() is None, "another window is still at work on it"
    draft.close()
    lost = find_lost_work()
    assert lost.city.text == game.city.text
    again = Draft(Timeline(Plan(lost.city).start()), lost)
    assert again.status.is_unsaved and again.status.can_undo
    assert again.save().path == path and load_city(path).text == game.city.text
    again.close()
    assert find_lost_work() is None


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 2}', b"\xff"])
def test_a_spare_copy_that_cannot_be_read_is_left_alone(user_data, content):
    (user_data / "unsaved").mkdir()
    (file := user_data / "unsaved" / "a.json").write_bytes(content)
    assert find_lost_work() is None and file.read_bytes() == content


def test_the_streets_are_fixed_during_a_shift():
    _, draft = drafted("harbor", mode="dispatch")
    with pytest.raises(RoadsimError, match="fixed during a shift"):
        draft.build(TREE)
