"""Picks a town out of a stream of elements that is too long to hold."""

from __future__ import annotations

import struct
import tempfile
from collections.abc import Callable, Iterator
from typing import Final

import numpy as np

from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import Element

_FAR_NODE: Final = struct.Struct("<qf?dd")
_ROW: Final = np.dtype("<i8, <f4, ?, <c16")  # the same: id, version, whether deleted, and place
_ROWS_AT_ONCE: Final = 1_000_000


def sifted(read: Callable[[], Iterator[Element | Box]], near: Box) -> Iterator[Element]:
    """What touches the box, and the far nodes of its ways. Those wait on disk until it is known."""
    inside, nodes, others = set[int](), set[int](), set[tuple[str, int]]()
    with tempfile.TemporaryFile() as far:
        for _ in range(3):  # again only if nodes follow their ways, or ways their relations
            last_kind, is_in_order = "n", True
            known = len(inside) + len(others)
            for each in read():
                if isinstance(each, Box):
                    continue
                if each.kind != last_kind:
                    is_in_order &= last_kind + each.kind in ("nw", "wr", "nr")
                    last_kind = each.kind
                if each.kind != "n":
                    if (
                        not inside.isdisjoint(each.nodes)
                        or any(map(near.holds, each.places))
                        or any((member.kind, member.id) in others for member in each.members)
                        or (each.kind, each.id) in others
                    ):
                        others.add((each.kind, each.id))
                        nodes.update(each.nodes)
                        yield each
                elif near.holds(place := each.place):
                    inside.add(each.id)
                    yield each
                else:
                    row = each.id, each.version, each.is_deleted, place.real, place.imag
                    far.write(_FAR_NODE.pack(*row))
            if is_in_order or known == len(inside) + len(others):
                break
        wanted = np.array(list(nodes | inside))
        far.seek(0)
        while len(rows := np.frombuffer(far.read(_ROWS_AT_ONCE * _ROW.itemsize), _ROW)):
            for number, version, is_deleted, place in rows[np.isin(rows["f0"], wanted)].tolist():
                yield Element("n", number, version, is_deleted, place=place)
