"""What a shift makes of the things that the traffic and the player have done."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M, tile_at
from roadsim.compiled.records import NOBODY
from roadsim.games.dispatch import scenes
from roadsim.games.dispatch.call_book import CallBook
from roadsim.games.dispatch.calls import (
    CRASH_POINTS,
    NUKE_POINTS,
    SPOTTED_POINTS,
    Blast,
    CallKind,
    News,
)
from roadsim.sim.events import Event, EventKind
from roadsim.sim.vehicles import BUS_MODEL, POLICE_MODEL, Activity, Role

SAME_CRASH_M: Final = 2.5 * TILE_M
BLAST_REACH_M: Final = 1.5 * TILE_M
BLAST_BLAME_S: Final = 10.0
MOST_CRASH_CALLS: Final = 4
_VICTIMS: Final = {POLICE_MODEL: "Police car", BUS_MODEL: "Bus"}
NO_NEWS: Final = (
    EventKind.BUMP,
    EventKind.EXPLOSION,
    EventKind.CLEARED,
    EventKind.NO_ROUTE,
    EventKind.SHORTFALL,
)


def read_events(book: CallBook) -> None:
    state = book.state
    events, state.unread = state.unread, []
    state.blasts = [b for b in state.blasts if book.world.time_s - b.time_s < BLAST_BLAME_S]
    for event in events:
        if event.kind == EventKind.NUKED:
            _nuked(book, event)
        elif event.kind == EventKind.CRASH:
            _crashed(book, event)
        elif event.kind == EventKind.ARRIVED:
            _arrived(book, event)
        elif (call := book.wanted(event.other)) is None:
            _spotted(book, event)
        elif event.kind == EventKind.PULLED_OVER:
            book.stopped(call, f"{call.title} stopped")
            scenes.call_over(book.world, call, event.car)
        elif event.kind == EventKind.ESCAPED:
            book.expire(call)


def _arrived(book: CallBook, event: Event) -> None:
    """A car that had to stop short, as it does behind a wreck, has still come."""
    for call in book.calls:
        if call.is_at(tile_at(event.x, event.y)) and not (call.suspect or call.is_attended):
            scenes.call_over(book.world, call, event.car)


def _spotted(book: CallBook, event: Event) -> None:
    tile, car = book.road_at(event.x, event.y), book.world.car(event.other)
    is_driving = car is not None and car.activity != Activity.WRECKED
    if event.kind == EventKind.SPOTTED and tile and is_driving:
        call = book.open(CallKind.SPEEDER, tile, event.x, event.y, "Speeder spotted")
        call.suspect, call.worth = event.other, SPOTTED_POINTS
        book.world.set_role(call.suspect, Role.SPEEDER)


def _nuked(book: CallBook, event: Event) -> None:
    book.state.blasts.append(Blast(book.world.time_s, event.x, event.y))
    if call := book.wanted(event.car):
        book.missed(call, "Suspect nuked: no arrest")
    else:
        wreck = book.world.car(event.car)
        victim = _VICTIMS.get(NOBODY if wreck is None else wreck.model, "Bystander")
        book.charge(News(f"{victim} nuked", event.x, event.y, NUKE_POINTS))


def _crashed(book: CallBook, event: Event) -> None:
    place = event.x, event.y
    if book.wanted(event.car) or book.wanted(event.other):
        return  # the chase's own call leads to the wreck
    if any(math.dist(place, (blast.x, blast.y)) < BLAST_REACH_M for blast in book.state.blasts):
        book.charge(News("Your blast caused a crash", *place, CRASH_POINTS))
    elif event.car in book.world.units:
        book.charge(News(f"Police {event.car} caused a crash", *place, CRASH_POINTS))
    else:
        _report_crash(book, *place)


def _report_crash(book: CallBook, x: float, y: float) -> None:
    crashes = [call for call in book.calls if call.kind is CallKind.CRASH]
    known = any(math.dist((x, y), (call.x, call.y)) < SAME_CRASH_M for call in crashes)
    tile = book.road_at(x, y)
    on_the_beat = tile is not None and book.moves_to(tile) <= book.state.reach_tiles
    if tile and on_the_beat and not known and len(crashes) < MOST_CRASH_CALLS:
        book.open(CallKind.CRASH, tile, x, y)
