import os
import pickle
import re
import threading
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import load_city, map_bytes, parse_city
from roadsim.mapfile.syntax.problems import MapError
from tests.mapfile.drawings import cities, seeded

ROWS = [
    "g1╥22t╥~~",
    "╔═╬═╦═╩╗~",
    "║P║g║12║g",
    "╠═╩═╩══╣t",
    "╨gg╞═╡g╨g",
]
TEXT = "\n".join(ROWS) + "\n"
DOS = TEXT.replace("\n", "\r\n").encode("cp437")


def drawn_with(glyphs):
    return TEXT.translate(str.maketrans("═║╔╗╚╝╠╣╦╩╬╞╡╥╨", glyphs)).encode()


SPELLINGS = {
    **{
        encoding: TEXT.encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    **{f"ends {end!r}": TEXT.replace("\n", end).encode() for end in ("\r", "\r\n", "\r\r\n")},
    "cp437": DOS,
    "cp437 padded with ctrl-z": DOS + b"\x1a" * 90,
    "windows-1252": DOS.decode("cp1252").encode(),
    "decomposed accents": unicodedata.normalize("NFD", DOS.decode("cp1252")).encode(),
    "mac roman": DOS.decode("mac_roman").encode(),
    "mac roman with plain spaces": DOS.decode("mac_roman").replace("\xa0", " ").encode(),
    "single": drawn_with("─│┌┐└┘├┤┬┴┼╶╴╷╵"),
    "heavy": drawn_with("━┃┏┓┗┛┣┫┳┻╋╺╸╻╹"),
    "rounded and dashed": drawn_with("┄┆╭╮╰╯├┤┬┴┼╶╴╷╵"),
    "mixed": drawn_with("╼╽╒╖╘╜╟╢╤╧╪╞╡╥╨"),
    "ascii": drawn_with("-|+++++++++--||"),
    "other case": TEXT.swapcase().encode(),
    "dots": TEXT.replace("g", ".").encode(),
    "spaces": TEXT.replace("g", " ").encode(),
    "no-break spaces": TEXT.replace("g", "\xa0").encode(),
    "indented by spaces": "".join(f"   {row} \t\n" for row in ROWS).encode(),
    "indented by tabs": "".join(f"\t{row}\n" for row in ROWS).encode(),
    "comments": ("; a\n\n" + "\n  ; b: c\n".join(ROWS) + "\n\n; d").encode(),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my tówn.map"


def problems(text):
    with pytest.raises(MapError) as raised:
        parse_city(text)
    return [p for p in raised.value.problems if p.severity == "error"]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_city(file, spelling):
    file.write_bytes(SPELLINGS[spelling])
    assert load_city(file).rows == ROWS


@seeded
@given(cities(), st.sampled_from(["cp1252", "mac_roman"]))
def test_a_pasted_city_is_recovered(city, encoding):
    rows = ["╔═╗".ljust(9, "g"), *(row.ljust(9, "g") for row in city.rows)]
    text = "\n".join(rows)
    assert parse_city(text.encode("cp437").decode(encoding)).rows == parse_city(text).rows


def test_cp437_that_happens_to_be_valid_utf8(file):
    file.write_bytes("╔╗\r\n╚╝".encode("cp437"))
    assert load_city(file).rows == ["╔╗", "╚╝"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Zürich", "Århus", "Málaga", "Évry", "Besançon"])
def test_an_accented_name_survives_any_encoding(file, name, encoding):
    grid = "╔═╗\n╚═╝" if encoding == "cp437" else "+-+\n+-+"
    file.write_bytes(f"name: {name}\n{grid}".encode(encoding))
    assert load_city(file).name == name


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_mark_whatever_its_script(file, encoding):
    file.write_bytes("name: Нижний Новгород\n┌─┐\n└─┘".encode(encoding))
    assert load_city(file).name == "Нижний Новгород"


def test_an_accented_marker_saved_by_windows_is_no_box_drawing(file):
    file.write_bytes("street é: Äußere Straße\n; Übung\n+-É-+\n+---+".encode("cp1252"))
    assert load_city(file).name_at((2, 0)) == "Äußere Straße"


@pytest.mark.parametrize(
    "name",
    ["Straße", "Tom’s town", "Øster Ålum", "SÃO PAULO", "“Old” Town", "Île", "Töölö", "Wait…"],
)
def test_a_name_saved_by_windows_survives(file, name):
    file.write_bytes(f"; 12 m²\r\nname: {name}\r\n+-+\r\n+-+".encode("cp1252"))
    assert load_city(file).name == name


def test_a_plus_becomes_what_its_neighbors_make_it():
    assert parse_city("+-+\n| +-\n+").rows == ["╔═╗g", "║g╚╡", "╨ggg"]


def test_a_tile_knows_its_place_in_the_text():
    city = parse_city("name: x\n\n  +-+\n; a comment\n  +-+")
    assert [city.place_of((0, 0)), city.place_of((2, 1))] == [(3, 3), (5, 5)]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("+-+\n|\t|", 2, 2, "tab"),
        ("\t+-+\n    +-+", 1, 1, "tab"),
        ("My home town\n\n+-+", 1, 1, '"name: My home town"'),
        ("# My town\n+-+", 1, 1, "Comments start with ;"),
        ("cars 20\n+-+", 1, 1, '"cars: 20"'),
        ("+-+\nthe end", 2, 1, "comment"),
        ("+-+ ; main street", 1, 5, "line of its own"),
        ("g===g", 1, 2, "type - or ═"),
        ("+-\u200b-+", 1, 3, "ZERO WIDTH SPACE"),
        ("╔═É═╗", 1, 3, "not a tile"),
        ("+———+\n|ggg|", 1, 2, "type - or ═"),
        ("+-…-+", 1, 3, "three dots"),
        ("  +-+\n  +q+", 2, 4, "not a tile"),
    ],
)
def test_a_mistake_is_named_once_at_its_place(text, line, column, cause):
    (error,) = problems(text)
    assert (error.line, error.column) == (line, column)
    assert cause in error.message


def test_all_problems_come_at_once_in_order_with_carets():
    with pytest.raises(MapError) as raised:
        parse_city("car: 3\n╔q═\n║ w", Path("town.map"))
    lines = str(raised.value).splitlines()
    places = [line.split(": ")[0] for line in lines[::3]]
    assert places == [f"town.map:{at}" for at in ("1:1", "2:2", "2:3", "3:1", "3:3")]
    assert lines[4:6] == ["    ╔q═", "     ^"]


def test_the_caret_points_into_a_long_line():
    (error,) = problems("-" * 2000 + "q" + "-" * 2000)
    _, excerpt, caret = str(error).splitlines()
    assert len(excerpt) < 100
    assert excerpt[caret.index("^")] == "q"


def test_a_flood_of_errors_is_cut_short():
    errors = problems("+--q--+\n" * 4000)
    assert len(errors) == 101
    assert "stopped after 100" in errors[-1].message


def saved_by_a_spreadsheet(rows, separator):
    return "\r\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((saved_by_a_spreadsheet(ROWS, between), "spreadsheet") for between in ",;\t"),
        (saved_by_a_spreadsheet([["", *row] for row in ROWS], ";"), "spreadsheet.*semicolons"),
        ('name: Mine,,\n"+","-","+"\n"+","-","+"', "spreadsheet.*quotes"),
        ("#NAME?\n|11|\n#NAME?", "spreadsheet took this row for a formula"),
        *((TEXT.encode().decode(page, "replace"), "PowerShell") for page in ("cp437", "cp850")),
        (TEXT.encode().decode("cp1252", "replace"), "another encoding"),
        (f"~~~text\n{TEXT}~~~", "Markdown fence"),
        (f"~~~\nname: Mine\n{TEXT}~~~", "Markdown fence"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_one_thing_wrong_throughout_earns_one_message(text, cause):
    (error,) = problems(text)
    assert re.search(cause, error.message)
    assert error.line


@pytest.mark.parametrize("name", ["README.md", "pyproject.toml", "dev", "roadsim/base/files.py"])
def test_a_file_that_is_no_map_gets_a_few_lines(name):
    with pytest.raises(MapError, match=r"Is this a map\?") as raised:
        load_city(Path(__file__).parents[2] / name)
    assert len(str(raised.value).splitlines()) <= 10


def test_an_error_can_leave_a_worker_process():
    error = MapError(problems("+q"))
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize("text", ["-" * 4096, "|\n" * 4096, " " * 9 + "═" * 4096 + " " * 9])
def test_the_largest_side_is_allowed(text):
    assert max(parse_city(text).tiles.shape) == 4096


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no grid"),
        (b"name: Nowhere\n; soon", "no grid"),
        (b"-" * 4097, "4096"),
        (b"|\n" * 4097, "4096"),
        (b";\n" * 30_000, "too many lines"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\xff\xfe+\0\0\xd8+\0", "UTF-8"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_is_no_map_is_refused_by_name(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(RoadsimError, match=cause) as raised:
        load_city(file)
    assert file.name in str(raised.value)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
@pytest.mark.parametrize("piece", [b"\0\1\2", "═".encode(), b"+-+\n"])
def test_a_binary_or_oversized_file_is_not_read_whole(file, piece):
    os.mkfifo(file)
    sent = []

    def send_without_end():
        with open(file, "wb", buffering=0) as pipe, pytest.raises(BrokenPipeError):
            while True:
                sent.append(pipe.write(piece * 1000))

    sender = threading.Thread(target=send_without_end, daemon=True)
    sender.start()
    with pytest.raises(RoadsimError):
        map_bytes(file)
    sender.join()
    assert sum(sent) < 500_000


def test_a_large_map_is_not_refused_where_a_read_splits_a_character(file):
    for padding in range(3):
        file.write_text(";" * (padding + 1) + "\n" + ("═" * 4096 + "\n") * 7, encoding="utf-8")
        assert load_city(file).tiles.shape == (7, 4096)
