"""Which streets are one-way: by an arrow, as a roundabout's ring, or as a link in line with one."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import COMPASS, EAST, ISLAND, NORTH, SOUTH, WEST, Form, Tile
from roadsim.city.streets import Flags, Grid, Indices, Streets

# From the island to each corner of its ring, and the way on from there where traffic keeps right.
_RING_CORNERS: Final = ((-1, -1, SOUTH), (-1, 1, EAST), (1, 1, NORTH), (1, -1, WEST))


def barred_runs(streets: Streets, tiles: Grid, forms: Grid, keep_left: bool) -> Flags:
    """The runs that lead against a one-way street."""
    pointed = np.zeros(len(streets), np.bool_)
    pointed[streets.chain[_arrows(streets, forms)[1]]] = True
    y, x = np.nonzero(tiles == ISLAND)
    for dx, dy, way in _RING_CORNERS:
        pointed[streets.chain[streets.runs_at(x + dx, y + dy, way) ^ keep_left]] = True
    forward, backward = pointed[streets.chain].reshape(-1, 2).T.astype(np.intp)
    senses = _with_links(streets, forward - backward)
    return np.stack([senses < 0, senses > 0], 1).ravel()


def opposed_arrows(streets: Streets, forms: Grid) -> list[tuple[Tile, Tile]]:
    """For each street whose arrows disagree: its first arrow, and the first one against that."""
    cells, runs = _arrows(streets, forms)
    chains, firsts = np.unique(streets.chain[runs], return_index=True)
    first_of = dict(zip(chains.tolist(), firsts.tolist(), strict=True))
    pairs = ((one, first_of.get(int(streets.chain[runs[one] ^ 1]), -1)) for one in sorted(firsts))

    def tile(arrow: int) -> Tile:
        return int(cells[arrow] % forms.shape[1]), int(cells[arrow] // forms.shape[1])

    return [(tile(one), tile(other)) for one, other in pairs if other > one]


def require_direction(heading: int | None, headings: list[int], is_one_way: bool) -> None:
    """Raises ValueError, with words that follow a place, unless a heading picks one direction.

    `headings` are those that the street's traffic has there.
    """
    names = " or ".join(COMPASS[way] for way in headings)
    if heading is None and not is_one_way:
        raise ValueError(f"is on a two-way street. Add the heading after the place: {names}.")
    if heading is not None and heading not in headings:
        street = "one-way street" if is_one_way else "street"
        raise ValueError(f"is on a {street} whose traffic goes {names} there. Give that heading.")


def _arrows(streets: Streets, forms: Grid) -> tuple[Indices, Indices]:
    """The cell of each arrow, and the run that it points along."""
    cells = np.flatnonzero((forms >= Form.ARROW_EAST) & (forms <= Form.ARROW_NORTH))
    y, x = np.divmod(cells, forms.shape[1])
    return cells, streets.runs_at(x, y, forms[y, x] - Form.ARROW_EAST)


def _with_links(streets: Streets, senses: Indices) -> Indices:
    """Each link takes the sense of the streets in line with it, unless they oppose each other."""
    is_link, touches = streets.is_link[::2], streets.goes_on
    before = _carried(senses, is_link & np.append(False, touches))
    after = _carried(senses[::-1], (is_link & np.append(touches, False))[::-1])[::-1]
    return np.where(is_link, np.sign(before + after), senses)


def _carried(values: Indices, inherits: Flags) -> Indices:
    return values[np.maximum.accumulate(np.where(inherits, 0, np.arange(len(values))))]
