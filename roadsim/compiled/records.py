"""Rows of tables. A class only describes a row: the rows themselves live in numpy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, Final, Protocol, TypeVar, cast, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

Exact = Annotated[float, np.float64]
Real = Annotated[float, np.float32]
Long = Annotated[int, np.int64]
Whole = Annotated[int, np.int32]
Byte = Annotated[int, np.uint8]
Sign = Annotated[int, np.int8]
Flag = Annotated[bool, np.bool_]
Table = NDArray[Any]

NOBODY: Final = -1  # in place of a row's number

R = TypeVar("R")


class Rows(Protocol[R]):
    """A table, as the type checker sees it: a number gives a row, and a name a column."""

    @property
    def dtype(self) -> np.dtype[Any]: ...
    @overload
    def __getitem__(self, row: int) -> R: ...
    @overload
    def __getitem__(self, part: str | slice | Table) -> Table: ...
    def __setitem__(self, part: int | str | slice | Table, value: R | Table | float) -> None: ...
    def __len__(self) -> int: ...


class _Row(np.record):  # type: ignore[misc]
    """Gives Python's own numbers, which neither wrap round nor lose digits in a rule."""

    def __getattribute__(self, name: str) -> Any:
        if name not in _dtype_of(self).fields:
            return super().__getattribute__(name)
        value = _field_of(self, name)
        return _NUMBER_OF.get(type(value), np.asarray)(value)

    def __setattr__(self, name: str, value: Any) -> None:
        _set_field(self, name, value)


_dtype_of: Any = vars(np.void)["dtype"].__get__
_field_of: Any = np.void.__getitem__
_set_field: Any = np.void.__setitem__
# These are several times as quick as `item`.
_NUMBER_OF: Final[dict[type, Any]] = {
    **dict.fromkeys((np.int8, np.uint8, np.int16, np.int32, np.int64), int),
    **dict.fromkeys((np.float32, np.float64), float),
    np.bool_: bool,
}


def row_type(record: type) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True)
    fields = [(name, hint.__metadata__[0]) for name, hint in hints.items()]
    return np.dtype((_Row, np.dtype(fields, align=True)))


_ROW_TYPES: dict[type, np.dtype[Any]] = {}


def new_rows(record: type[R], count: int) -> Rows[R]:
    """A table of zeros."""
    if record not in _ROW_TYPES:
        _ROW_TYPES[record] = row_type(record)
    return cast("Rows[R]", np.zeros(count, _ROW_TYPES[record]))


def concatenated(tables: Sequence[Rows[R] | Table]) -> Rows[R]:
    """A copy of these, as one table."""
    return cast("Rows[R]", np.concatenate([raw(table) for table in tables]).view(tables[0].dtype))


def raw(rows: Rows[Any] | Table) -> Table:
    """The same rows as plain bytes, which numpy copies far faster than records."""
    return rows[:].view((np.void, rows.dtype.itemsize))
