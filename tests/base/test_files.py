import os

import pytest

from roadsim.base import files
from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.writer import city_text


def test_a_failed_write_leaves_the_former_file_and_no_draft(tmp_path):
    (tmp_path / "a").write_text("former")
    with pytest.raises(RoadsimError, match="No space"), files.writing(tmp_path / "a") as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["former"]


def test_a_size_limit_is_exact(tmp_path):
    (tmp_path / "a").write_text("12345")
    assert files.read_bytes(tmp_path / "a", "thing", 5) == b"12345"
    with pytest.raises(RoadsimError, match="limit is 4 bytes"):
        files.read_bytes(tmp_path / "a", "thing", 4)


@pytest.mark.parametrize("name", ["", "lost/a", "a\0b", "x" * 5000], ids=lambda name: name[:6])
@pytest.mark.parametrize(
    "use",
    [
        lambda path: files.read_bytes(path, "thing", 9),
        lambda path: files.write_bytes(path, b""),
        files.require_writable,
    ],
    ids=["read", "write", "require_writable"],
)
def test_an_impossible_path_raises_our_own_error(tmp_path, use, name):
    with pytest.raises(RoadsimError):
        use(tmp_path / name)


@pytest.mark.skipif(os.name != "posix", reason="only there can a name be any bytes")
def test_a_file_name_that_is_no_text_still_gives_a_city_that_can_be_saved(tmp_path):
    latin_1 = os.fsdecode(b"caf\xe9")
    city = parse_city("tiles: art\n--", tmp_path / latin_1 / f"{latin_1}.map")
    assert city.name.encode().startswith(b"caf")
    assert city_text(city).encode().endswith("art\n\n╞╡\n".encode())
