"""A table of counts, as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes
from roadsim.base.text import decode, encoding_of, one_line, quoted
from roadsim.city.grid import Tile

MOST_BYTES: Final = 2_000_000
MOST_COUNTS: Final = 2000
MOST_PER_HOUR: Final = 20_000
_SEPARATORS: Final = ",;\t|"
_TITLE_ROWS: Final = 20  # that may stand above the header
_PLACES: Final = (("lat", "lon"), ("x", "y"), ("place",))  # the first that a row has is taken
_COLUMNS: Final = {
    **{name: name for name in ("lat", "lon", "x", "y", "place", "heading")},
    **{"perhour": "per_hour", "latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon"},
}
_HEADER: Final = "Name its columns in the first row: x, y or lat, lon or place, heading, per_hour."
_PLAIN: Final = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-]?[0-9]{1,2})?")
_GROUPED: Final = re.compile(
    r"[1-9][0-9]{0,2}(?:,[0-9]{3}(?:\.[0-9]*)?|[.' ’][0-9]{3}(?:[.,][0-9]*)?)"
)
_EITHER: Final = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")  # a thousand and more, or a fraction
_ZIP_OR_OLE: Final = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    line: int
    place: complex | Tile | str  # longitude + 1j * latitude, or as in a map
    heading: float | str  # degrees, or a word in lower case
    per_hour: float


def read_table(path: Path) -> list[Row]:
    content = read_bytes(path, "table of counts", MOST_BYTES)
    if content.startswith(_ZIP_OR_OLE):
        raise RoadsimError("this is a workbook or an archive. Save the table as CSV.", path)
    text = decode(content, path, encoding_of(content))
    separator, header_line, header = _header_of(text, path)
    names = [_column_named(cell) for cell in header]
    _require_columns(names, path, header_line)
    records = (each for each in _records(text, separator, path) if each[0] > header_line)
    found = list(islice((each for each in records if each[1] != header), MOST_COUNTS + 1))
    if not found:
        raise RoadsimError("this table has no counts. Add a row for each.", path)
    if len(found) > MOST_COUNTS:
        message = f"too many counts: the limit is {MOST_COUNTS:,}. Keep one for each street."
        raise RoadsimError(message, path, found[-1][0])
    by_name = [dict(zip(names, cells, strict=False)) for _, cells in found]
    mark, rows = _decimal_mark(by_name, separator), []
    for (line, cells), named in zip(found, by_name, strict=True):
        try:
            if len(cells) > len(header):
                raise ValueError(
                    f"this row has {len(cells)} cells, and the header {len(header)}. Put a value"
                    f" that holds {quoted(separator)} in double quotes."
                )
            rows.append(Row(line, _place(named), _heading(named), _per_hour(named, mark)))
        except ValueError as fault:
            raise RoadsimError(str(fault), path, line) from None
    return rows


def _records(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, up to their last value, with the line that each begins on."""
    last = text.count("\n") + 1
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if line <= last < reader.line_num:  # a quote ran on to the end
                raise RoadsimError("a quote opens here and never closes. Close it.", path, line)
            cells = [one_line(unicodedata.normalize("NFKC", cell)) for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("# "):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = f"this row has over {csv.field_size_limit():,} characters. Is a quote left open?"
        raise RoadsimError(message, path, line) from None


def _header_of(text: str, path: Path) -> tuple[str, int, list[str]]:
    """With the separator and its line. A `sep=` line is passed over, like any title."""
    headers = [
        (separator, line, cells)
        for separator in _SEPARATORS
        for line, cells in islice(_records(text, separator, path), _TITLE_ROWS)
    ]
    if not headers:
        raise RoadsimError(f"this table is empty. {_HEADER}", path)
    return max(headers, key=lambda each: len(set(map(_column_named, each[2])) - {""}))


def _column_named(cell: str) -> str:
    return _COLUMNS.get(re.sub(r"\([^()]*\)|[\W_]", "", cell.casefold()), "")


def _require_columns(names: list[str], path: Path, line: int) -> None:
    lacking = [name for name in ("per_hour", "heading") if name not in names]
    if not any(set(columns) <= set(names) for columns in _PLACES):
        lacking.append("the place")
    if lacking:
        raise RoadsimError(f"this table has no column for {lacking[0]}. {_HEADER}", path, line)
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise RoadsimError(f"two columns are called {twice}. Rename one of them.", path, line)


def _decimal_mark(rows: list[dict[str, str]], separator: str) -> str:
    """That of the numbers which leave no doubt. With none, what usually goes with the separator."""
    marks = {
        fraction[1]
        for row in rows
        for name, cell in row.items()
        if name in ("lat", "lon", "heading") or (name == "per_hour" and not _EITHER.fullmatch(cell))
        if (fraction := re.search("([.,])[0-9]+°?$", cell))
    }
    if marks:
        return marks.pop() if len(marks) == 1 else ""
    return {",": ".", ";": ","}.get(separator, "")


def _number(cell: str) -> float | None:
    cell = cell.lower().replace("−", "-").removesuffix("°").strip()
    return float(cell.replace(",", ".")) if _PLAIN.fullmatch(cell) else None


def _place(row: dict[str, str]) -> complex | Tile | str:
    columns = next((each for each in _PLACES if any(map(row.get, each))), None)
    if columns is None:
        raise ValueError("this count has no place. Give one, or delete the row.")
    if columns == ("place",):
        return row["place"]
    cells = [row.get(name, "") for name in columns]
    first, second = map(_number, cells)
    given = " and ".join(map(quoted, cells))
    if columns == ("x", "y"):
        if first is None or second is None or first % 1 or second % 1:
            raise ValueError(f"x and y take whole numbers, such as 4 and 9, not {given}.")
        return int(first), int(second)
    if first is None or second is None or abs(first) > 90 or abs(second) > 180:
        raise ValueError(f"lat and lon take degrees, such as 52.3266 and 13.6311, not {given}.")
    return complex(second, first)


def _heading(row: dict[str, str]) -> float | str:
    cell = row.get("heading", "")
    if (degrees := _number(cell)) is None:
        return cell.casefold()
    if abs(degrees) > 360:
        raise ValueError(f"a heading takes degrees from 0 to 360, not {quoted(cell)}.")
    return degrees


def _per_hour(row: dict[str, str], decimal_mark: str) -> float:
    cell = plain = row.get("per_hour", "")
    if _GROUPED.fullmatch(cell):
        plain = re.sub("[^0-9]", "", cell, count=1)
    if _EITHER.fullmatch(cell) and decimal_mark in ("", cell[-4]):
        if not decimal_mark or int(plain) <= MOST_PER_HOUR:
            raise ValueError(
                f"{quoted(cell)} could be {plain} or a fraction. Write it as a whole number, with"
                " no separator of thousands."
            )
        plain = cell
    if (per_hour := _number(plain)) is None or not 0 <= per_hour <= MOST_PER_HOUR:
        raise ValueError(
            f"per_hour takes a number from 0 to {MOST_PER_HOUR:,}, not {quoted(cell)}. Give the"
            " vehicles of one hour in one direction, or delete the row."
        )
    return per_hour
