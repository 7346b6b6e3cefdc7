"""From works to a city. Each street that they touched keeps its direction and its settings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Form, beside
from roadsim.mapfile.building.relaying import lay_again, stretch_round
from roadsim.mapfile.building.spelling import spelled
from roadsim.mapfile.building.works import Link, Works, reverse
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.carrying import moves_between
from roadsim.mapfile.edit.edits import typed_rows, with_retyped
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS


def finished(works: Works) -> CityMap:
    """The same city, if nothing has changed."""
    city, rows = works.city, typed_rows(works.city)
    for street in list(_touched_streets(works)):
        _make_room_for_an_arrow(works, street)
    for street in list(_touched_streets(works)):
        _point(works, street, rows)
    typed, grid = spelled(works, rows)
    return with_retyped(city, typed, moves_between(city, grid)) if typed else city


def _touched_streets(works: Works) -> Iterator[list[Link]]:
    """Without the rings of roundabouts, which have a direction of their own."""
    seen: set[Link] = set()
    for link in [(tile, way) for tile in sorted(works.touched) for way in works.ways(tile)]:
        if link not in seen:
            street = works.street_through(link)
            seen.update(street, map(reverse, street))
            island = works.island_of(link[0])
            if not island or island != works.island_of(reverse(link)[0]):
                yield street


def _sense_of(works: Works, street: list[Link]) -> int:
    """The direction that was asked for, or else the one that most of it had."""
    asked = [works.senses[link] for link in street if link in works.senses]
    former = [sense for link in street if (sense := works.former_sense(link)) is not None]
    return Counter(asked or former or [0]).most_common(1)[0][0]


def _make_room_for_an_arrow(works: Works, street: list[Link]) -> None:
    """A staircase at 45 degrees has no straight tile."""
    sense, middle = _sense_of(works, street), street[len(street) // 2][0]
    if sense and not _plots(works, street) and works.form(middle) == Form.DIAGONAL:
        for link in street:
            works.direct(link, sense)
        if stretch := stretch_round(works, middle):
            stretch.lift(works)
            lay_again(works, [stretch])


def _point(works: Works, street: list[Link], rows: list[str]) -> None:
    sense = _sense_of(works, street)
    along = street if sense >= 0 else [reverse(link) for link in reversed(street)]
    plots = _plots(works, along)
    arrows = [link for link in plots if Form.PLAIN < works.form(link[0]) < Form.FLYOVER]
    if sense and not arrows:
        free = [(at, way) for at, way in plots if rows[at[1]][at[0]] in TILE_CHARACTERS]
        choices = [link for link in free if works.is_straight(link[0])] or free or plots
        if not choices and len(street) > 1:
            raise RoadsimError("A one-way street needs a straight tile between its junctions.")
        arrows = choices[len(choices) // 2 :][:1]
    for tile, way in arrows:
        works.put(tile, works.arms(tile), Form(Form.ARROW_EAST + way) if sense else Form.PLAIN)


def _plots(works: Works, street: list[Link]) -> list[Link]:
    """Where an arrow could stand."""
    links = (*street, (beside(*street[-1]), street[-1][1]))
    return [(at, way) for at, way in links if not works.arms(at) & ~(1 << way | 1 << (way ^ 2))]
