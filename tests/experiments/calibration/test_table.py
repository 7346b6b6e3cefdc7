import pytest

from roadsim.base.errors import RoadsimError
from roadsim.experiments.calibration.table import MOST_COUNTS, read_table

PLAIN = "lat,lon,heading,per_hour\n52.5,13.25,90,1200\n52.75,-0.5,north,35.5\n"
GERMAN = "LAT;Lon;Heading;Per Hour\r\n52,5;13,25;90°;1.200\r\n52,75;−0,5;North;35,5\r\n;;;\r\n"
DRESSES = {
    "German, with a mark": GERMAN.encode("utf-8-sig"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": GERMAN.replace("−", "-").encode("cp1252"),
    "a sep line": ("sep=;\n" + PLAIN.replace(",", ";")).encode(),
    "a title and blank rows": ("Counts, May\n\n" + PLAIN.replace("\n", "\n,,,\n")).encode(),
    "quoted thousands": PLAIN.replace("1200", '"1,200"').encode(),
    "spaced thousands": PLAIN.replace("1200", "1\N{NARROW NO-BREAK SPACE}200.0").encode(),
    "three decimals": PLAIN.replace("35.5", "35.500").encode(),
    "full width": PLAIN.replace("1200", "\uff11\uff1200").replace("north", "\uff4eorth").encode(),
    "Swiss": PLAIN.replace(",", ";").replace("1200", "1'200").encode(),
    "other columns and order": b'per_hour,note,heading,longitude,latitude\n1200,"a,\nb",90,13.25,'
    b"52.5\n35.5,,north,-0.5,52.75",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "counts.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path)

    return read


@pytest.mark.parametrize("dress", DRESSES)
def test_a_table_reads_the_same_however_it_was_saved(read, dress):
    rows = [row[1:] for row in read(DRESSES[dress])]
    assert rows == [(13.25 + 52.5j, 90, 1200), (-0.5 + 52.75j, "north", 35.5)]


def test_each_row_may_give_its_place_in_its_own_way(read):
    rows = read('place,x,y,heading,per_hour\n\n"Mill\nLane",,,east,1\nthe school,3.0,4,west,2')
    assert [(row.line, row.place) for row in rows] == [(3, "Mill Lane"), (5, (3, 4))]


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("x,y,heading,per_hour\n1,2,east,1.200", 2, "could be 1200 or a fraction"),
        ("x\ty\theading\tper_hour\n1\t2\teast\t1,200", 2, "could be 1200 or a fraction"),
        ("x;y;heading;per_hour\n1;2;east;1.200\n1;2;west;3.5", 2, "could be 1200"),
        ("x;y;heading;per_hour\n1;2;east;2,000", 2, "could be 2000"),
        ('x,y,heading,per_hour\n1,2,east,"125,000"', 2, "from 0 to 20,000"),
        ("x,y,heading,per_hour\n1,2,east,1,200", 2, "in double quotes"),
        ("x,y,heading,per_hour,note\n1,2,east,9\n1,2,east,", 3, "per_hour takes a number"),
        ("x,y,heading,per_hour\n1,2,east,-4", 2, "per_hour takes a number"),
        ("x,y,heading,per_hour\n1,2,east,nan", 2, "per_hour takes a number"),
        ("x,y,heading,per_hour\n1.5,2,east,4", 2, "whole numbers"),
        ("x,y,heading,per_hour\n,,Total,4", 2, "no place"),
        ("lat,lon,heading,per_hour\n52.326.572,13.6,0,4", 2, "take degrees"),
        ("x,y,heading,cars\n1,2,east,4", 1, "no column for per_hour"),
        ("x,heading,per_hour\n1,east,4", 1, "no column for the place"),
        ("x,y,heading,per_hour,Per hour\n1,2,east,4,5", 1, "two columns"),
        ('x,y,heading,per_hour,note\n1,2,east,4,"a\n1,2,west,5,b', 2, "never closes"),
        ("x,y,heading,per_hour\n" + "1,2,east,4\n" * 3000, MOST_COUNTS + 2, "the limit is"),
        ("x,y,heading,per_hour\n1,2,east," + "9" * 130_000 + "x", 2, "per_hour takes a number"),
        ("x,y,heading,per_hour\n1,2,east," + "9" * 140_000, 2, "over 131,072 characters"),
        ("x,y,heading,per_hour\n", None, "no counts"),
        (b"PK\3\4", None, "as CSV"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_table_is_refused_by_its_line_and_cause(read, content, line, words):
    with pytest.raises(RoadsimError, match=words) as refusal:
        read(content)
    assert refusal.value.line == line
