"""No output replaces a map, a save or a recording with a file of another kind."""

import pytest

from roadsim import RoadsimError, World, parse_map
from tests.cli.runner import roadsim
from tests.games.towns import TOWN

RUN = ("run", "classic", "--cars", "2", "--seconds", "0.2")


def small_world():
    return World(parse_map(TOWN), cars=2)


def record(path):
    with (world := small_world()).record(path):
        world.step()


def command(*words):
    def write(path):
        done = roadsim(*words, path)
        if done.code:
            raise RoadsimError(done.err)

    return write


STORED = {
    "map": lambda path: path.write_text(TOWN, "utf-16"),
    "save": lambda path: small_world().save(path),
    "recording": record,
}
# What each writes, and a suffix that it accepts.
WRITERS = {
    "run --save": ("save", ".txt", command(*RUN, "--save")),
    "run --trace": ("trace", ".txt", command(*RUN, "--trace")),
    "run --trip-log": ("trip log", ".txt", command(*RUN, "--trip-log")),
    "render": ("picture", ".png", command("render", "cross-stop", "--zoom", "0.1", "-o")),
    "compare": ("report", ".html", command("compare", "cross-stop", "cross-lights", "-o")),
    "new": ("map", ".txt", command("new", "blank", "--force", "-o")),
    "fmt": ("map", ".txt", command("fmt", "classic", "--force", "-o")),
    "World.save": ("save", ".txt", STORED["save"]),
    "World.record": ("recording", ".txt", record),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_stored_work_is_known_by_its_content_and_spared(tmp_path, writer):
    written, suffix, write = WRITERS[writer]
    for kind in STORED.keys() - {written}:
        STORED[kind](path := tmp_path / f"{kind}{suffix}")
        before = path.read_bytes()
        with pytest.raises(RoadsimError, match=f"this is a {kind}, which a {written} does not"):
            write(path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("writer", WRITERS)
def test_a_read_only_file_is_spared(tmp_path, writer):
    _, suffix, write = WRITERS[writer]
    (path := tmp_path / f"notes{suffix}").write_text("Dear diary")
    path.chmod(0o444)
    with pytest.raises(RoadsimError, match="read-only"):
        write(path)
    assert path.read_text() == "Dear diary"


@pytest.mark.parametrize("writer", [name for name in WRITERS if name != "compare"])
def test_an_output_replaces_its_own_kind(tmp_path, writer):
    _, suffix, write = WRITERS[writer]
    write(path := tmp_path / f"out{suffix}")
    first = path.read_bytes()
    write(path)
    assert path.read_bytes() == first != b""


def test_a_map_with_mistakes_is_spared_too(tmp_path):
    (path := tmp_path / "draft.map").write_text("name: Half done\n?? to do")
    assert "this is a map" in roadsim(*RUN, "--save", path).err


def test_each_earlier_recording_is_kept_under_another_name(tmp_path):
    hashes = set()
    for seed in (1, 2, 3):
        with (world := World(parse_map(TOWN), cars=2, seed=seed)).record(tmp_path / "game.rec"):
            world.run(1)
        hashes.add(world.state_hash())
    assert {path.name for path in tmp_path.iterdir()} >= {"game.rec", "game-old.rec"}
    replays = [roadsim("run", path, "--json").json for path in tmp_path.iterdir()]
    assert {replay["state_hash"] for replay in replays} == hashes
