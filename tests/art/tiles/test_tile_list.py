import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.art.tiles.tile_list import MAX_LIST_BYTES, read_tile_list
from roadsim.base.errors import RoadsimError

LIST = "; corners\n╔ corner.pcx 0\n╗ corner.pcx 90\n╝ corner.pcx 180\n~ shore.pcx 270 over n=g,t\n"
WORDS = [*"g╗,;0=\n\t\0É", "road", "a.pcx", "*.pcx", "90", "45", "over", "n=g", "s!=~", "part=w"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("list") / "map.lst"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            (
                entry.codes,
                entry.pattern.lower(),
                entry.quarter_turns,
                entry.is_overlay,
                entry.condition,
            )
            for entry in read_tile_list(path)
        ]

    return read


def test_a_line_gives_a_character_its_file_and_rotation(read):
    assert read("╗ my corner.pcx 90 ; top right")[0][:4] == ({0b0110}, "my corner.pcx", 1, False)


@pytest.mark.parametrize(
    "content",
    [
        LIST.encode("utf-8-sig"),
        LIST.encode("utf-16"),
        LIST.replace("\n", "\r\n").encode("cp437") + b"\x1a",
        LIST.replace("\n", "\r"),
        LIST.replace(" ", "\t"),
        LIST.replace(" ", "\u00a0"),
        LIST.upper(),
        LIST.replace("╔", "┌").replace("╗", "╮").replace("╝", "┛"),
        LIST.replace(" 0\n", "\n").replace("90", "90°"),
    ],
    ids=range(9),
)
def test_every_spelling_reads_the_same(read, content):
    assert read(content) == read(LIST)


@pytest.mark.parametrize(
    ("line", "column", "remedy"),
    [
        ("x grass.pcx 0", 1, "not a map character"),
        ("  g grass.png 0", 3, "corner.pcx 90"),
        ("g *a*a*.pcx 0", 3, "Use fewer"),
        ("g grass.pcx 45", 13, "0, 90, 180 or 270"),
        ("g grass.pcx 1", 13, "degrees clockwise"),
        ("g grass.pcx 0 90", 15, "s=road"),
        ("g grass.pcx 0 up=t", 15, "Name a neighbor"),
        ("g grass.pcx 0 n=tree", 15, "not a map character"),
        ("rondabout ring.pcx", 1, 'Did you mean "roundabout"'),
        ("arrows mine.pcx n=g", 17, "Drop the condition"),
        ("g grass.pcx 0 part=top", 15, "nw, ne"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, line, column, remedy):
    with pytest.raises(RoadsimError, match=remedy) as caught:
        read(f"; mine\n{line}\n")
    assert (caught.value.line, caught.value.column) == (2, column)


@pytest.mark.parametrize("content", ["g a.pcx\n" * 1001, ";" * (MAX_LIST_BYTES + 1)], ids=range(2))
def test_a_list_over_the_limits_is_refused(read, content):
    with pytest.raises(RoadsimError, match="limit"):
        read(content)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join))
def test_any_bytes_are_read_or_refused(read, content):
    try:
        entries = read(content)
    except RoadsimError as error:
        assert error.file.name == "map.lst"
        assert error.message.isprintable()
    else:
        assert all(codes and name.endswith(".pcx") for codes, name, *_ in entries)
