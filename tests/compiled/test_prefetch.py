"""Rules read ahead past the last car, so a hint must be harmless for any row."""

import numba
import numpy as np
import pytest

from roadsim.compiled.prefetch import prefetch


@numba.njit(boundscheck=True)
def total_after_hint(table, row):
    prefetch(table, row)
    return table.sum()


@pytest.mark.parametrize("rows", [0, 5])
@pytest.mark.parametrize("row", [0, 5, -1, 2**40, -(2**40)])
def test_a_hint_changes_nothing_even_outside_the_table(rows, row):
    assert total_after_hint(np.ones(rows), row) == rows
