"""Orders as text: one `SECONDS VERB ARGUMENTS` a line, with `;` comments.

An edit of the map may go on in lines that have `and` in place of the time.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Final, NamedTuple, cast

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, suggestion, with_plain_spaces
from roadsim.city.grid import MAX_TILES, Tile
from roadsim.games.setup import LONGEST_RUN_S
from roadsim.mapfile.syntax.settings.stage_words import read_stage
from roadsim.sim.clock import STEP_S
from roadsim.sim.limits import MAX_CARS, MAX_DEMAND_PERCENT, MAX_WAYPOINTS
from roadsim.sim.orders import (
    AddTrip,
    Block,
    Chase,
    Goto,
    MapEdit,
    Nuke,
    Order,
    Patrol,
    Post,
    Put,
    SetClosed,
    SetDemand,
    SetPhase,
    SetSetting,
    SetTraffic,
    Stop,
    Then,
    Together,
)

MOST_ORDERS: Final = 500_000
MAX_ID: Final = 2**31 - 1

_ORDER: Final = re.compile(r"^[^\S\n]*[^;\s][^;\n]*", re.MULTILINE)
# A word, which runs on across a comma so that "16, 15" is one tile.
_WORD: Final = re.compile(r"[^\s,]+(?:\s?,\s?[^\s,]*)*|,")
_SECONDS: Final = re.compile(r"\+?((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)s?", re.I)
_WHOLE: Final = re.compile(r"[0-9]{1,18}")
_TILE: Final = re.compile(r"\(?([0-9]{1,9})\s?,\s?([0-9]{1,9})\)?")
_BLANK: Final = re.compile(r"\s")
_BY_PLAN: Final = "auto"
_AND: Final = "and"


@dataclass(frozen=True)
class TimedOrder:
    """An order that is given when the world has made `step` steps."""

    step: int
    order: Order
    file: Path | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{seconds_text(self.step)} {order_text(self.order)}"


def seconds_text(step: int) -> str:
    return f"{step * STEP_S:.3f}".rstrip("0").rstrip(".")


def order_text(order: Order) -> str:
    match order:
        case Goto(car, (x, y)):
            return f"goto {car} {x},{y}"
        case Then(car, (x, y)):
            return f"then {car} {x},{y}"
        case Chase(car, suspect):
            return f"chase {car} {suspect}"
        case Block(car, (x, y)):
            return f"block {car} {x},{y}"
        case Patrol(car, tiles):
            return f"patrol {car} {' '.join(f'{x},{y}' for x, y in tiles)}"
        case Post(car, (x, y)):
            return f"post {car} {x},{y}"
        case Stop(car):
            return f"stop {car}"
        case Nuke(car):
            return f"nuke {car}"
        case SetTraffic(cars):
            return f"traffic {cars}"
        case SetDemand(percent):
            return f"demand {percent}"
        case AddTrip((x, y), (to_x, to_y)):
            return f"trip {x},{y} {to_x},{to_y}"
        case SetPhase((x, y), phase):
            return f"phase {x},{y} {phase or _BY_PLAN}"
        case Put((x, y), characters):
            return f"put {x},{y} {re.sub(_BLANK, '.', characters)}"
        case SetSetting(line):
            return f"set {line.strip()}"
        case SetClosed((x, y), is_closed):
            return f"{'close' if is_closed else 'open'} {x},{y}"
        case Together(edits):
            return f"\n{_AND} ".join(map(order_text, edits))
    raise RoadsimError(f"{order!r} is not an order.")


def parse_orders(text: str, file: Path | None = None) -> list[TimedOrder]:
    """The orders by time. Those for one moment stay as they were written."""
    groups: list[tuple[int, list[Order], int]] = []
    for number, content in _orders_in(with_plain_spaces(text), file):
        try:
            step, order = _parse_line(content)
        except RoadsimError as error:
            raise RoadsimError(error.message, file, number, error.column) from None
        if step is not None:
            groups.append((step, [order], number))
        elif groups and isinstance(order, MapEdit) and isinstance(groups[-1][1][0], MapEdit):
            groups[-1][1].append(order)
        else:
            raise RoadsimError(
                f'"{_AND}" joins only put, set, close and open. Give this order a time.',
                file,
                number,
            )
    orders = (TimedOrder(step, _as_one(group), file, number) for step, group, number in groups)
    return sorted(orders, key=lambda timed: timed.step)


def _orders_in(text: str, file: Path | None) -> Iterator[tuple[int, str]]:
    """Each with its line's number. All are counted before the first is parsed."""
    found = list(islice(_ORDER.finditer(text), MOST_ORDERS + 1))
    if len(found) > MOST_ORDERS:
        message = f"too many orders: the limit is {MOST_ORDERS:,}. Split the run in two."
        raise RoadsimError(message, file, text.count("\n", 0, found[-1].start()) + 1)
    number, counted_to = 1, 0
    for order in found:
        number += text.count("\n", counted_to, order.start())
        counted_to = order.start()
        yield number, order[0]


def _as_one(orders: list[Any]) -> Order:
    return Together(tuple(orders)) if len(orders) > 1 else cast(Order, orders[0])


def parse_seconds(text: str) -> int | None:
    """The first step that is not before this time, or None if it is no time."""
    found = _SECONDS.fullmatch(text)
    if not found or float(found[1]) > LONGEST_RUN_S:
        return None
    return math.ceil(float(found[1]) / STEP_S - 1e-4)


class _Word(NamedTuple):
    text: str
    column: int

    def wrong(self, complaint: str) -> RoadsimError:
        return RoadsimError(f'"{printable(self.text[:40])}" {complaint}', column=self.column)


def _words(text: str, column: int = 1) -> list[_Word]:
    return [_Word(found[0], found.start() + column) for found in _WORD.finditer(text)]


def _step(word: _Word) -> int:
    step = parse_seconds(word.text)
    if step is not None:
        return step
    if word.text.startswith(("#", "//")):
        raise word.wrong("is not a time. A comment starts with a semicolon.")
    if re.fullmatch(r"[0-9]+,[0-9]+", word.text):
        raise word.wrong("is not a time. Write decimals with a point, and thousands with nothing.")
    raise word.wrong(
        f"is not a time from 0 to {LONGEST_RUN_S:,} seconds. An order looks like "
        '"1.5 goto 1 16,15", and any other line starts with a semicolon.'
    )


def _car(word: _Word) -> int:
    if _WHOLE.fullmatch(word.text) and 1 <= int(word.text) <= MAX_ID:
        return int(word.text)
    raise word.wrong("is not a car. Write its id, which counts from 1.")


def _count(word: _Word) -> int:
    if _WHOLE.fullmatch(word.text) and int(word.text) <= MAX_CARS:
        return int(word.text)
    raise word.wrong(f"is not a number of cars from 0 to {MAX_CARS}.")


def _percent(word: _Word) -> int:
    number = word.text.removesuffix("%")
    if _WHOLE.fullmatch(number) and int(number) <= MAX_DEMAND_PERCENT:
        return int(number)
    raise word.wrong(f"is not a whole percentage from 0 to {MAX_DEMAND_PERCENT}.")


def _tile(word: _Word) -> Tile:
    found = _TILE.fullmatch(word.text)
    if found and max(int(found[1]), int(found[2])) < MAX_TILES:
        return int(found[1]), int(found[2])
    raise word.wrong("is not a tile. Write X,Y, counted from 0 at the map's top left.")


def _tiles(rest: _Word) -> tuple[Tile, ...]:
    words = _words(rest.text, rest.column)
    if len(words) > MAX_WAYPOINTS:
        raise words[MAX_WAYPOINTS].wrong(f"is too much. The limit is {MAX_WAYPOINTS} waypoints.")
    return tuple(map(_tile, words))


def _phase(rest: _Word) -> str | None:
    try:
        return None if rest.text.lower() == _BY_PLAN else read_stage(rest.text).name
    except ValueError:
        raise rest.wrong(
            f"is not a phase. Write east-west, north-south or {_BY_PLAN}, or a stage as the map"
            ' has it, such as "east-west left".'
        ) from None


def _rest(word: _Word) -> str:
    """Of the line, with its spaces."""
    return word.text


class _Verb(NamedTuple):
    order: Callable[..., Order]
    arguments: tuple[Callable[[_Word], object], ...]
    example: str


_VERBS: Final = {
    "goto": _Verb(Goto, (_car, _tile), "1 16,15"),
    "then": _Verb(Then, (_car, _tile), "1 4,9"),
    "chase": _Verb(Chase, (_car, _car), "2 17"),
    "block": _Verb(Block, (_car, _tile), "1 20,10"),
    "patrol": _Verb(Patrol, (_car, _tiles), "2 4,2 12,6 4,10"),
    "post": _Verb(Post, (_car, _tile), "3 8,11"),
    "stop": _Verb(Stop, (_car,), "2"),
    "nuke": _Verb(Nuke, (_car,), "17"),
    "traffic": _Verb(SetTraffic, (_count,), "80"),
    "demand": _Verb(SetDemand, (_percent,), "150"),
    "trip": _Verb(AddTrip, (_tile, _tile), "3,4 16,15"),
    "phase": _Verb(SetPhase, (_tile, _phase), "6,4 east-west"),
    "close": _Verb(partial(SetClosed, is_closed=True), (_tile,), "9,4"),
    "open": _Verb(partial(SetClosed, is_closed=False), (_tile,), "9,4"),
    "put": _Verb(Put, (_tile, _rest), "15,2 -----"),
    "set": _Verb(SetSetting, (_rest,), "junction 6,4: stop"),
}
_LONGEST_LINE: Final = 1000


def _parse_line(line: str) -> tuple[int | None, Order]:
    """It has no step if it goes on from the line before."""
    if len(line.rstrip()) > _LONGEST_LINE:
        raise RoadsimError("this line is too long for an order. Is it the right file?")
    time, *words = _words(line)
    step = None if time.text.lower() == _AND else _step(time)
    end_column = len(line.rstrip()) + 1
    verbs = f"The verbs are {', '.join(_VERBS)}."
    if not words:
        raise RoadsimError(f"a verb must follow the time. {verbs}", column=end_column)
    name, *arguments = words
    verb = _VERBS.get(name.text.lower())
    if verb is None:
        raise name.wrong(f"is not a verb.{suggestion(name.text.lower(), list(_VERBS))} {verbs}")
    if verb.arguments[-1] in (_rest, _tiles, _phase) and len(arguments) >= len(verb.arguments):
        column = arguments[len(verb.arguments) - 1].column
        arguments[len(verb.arguments) - 1 :] = [_Word(line[column - 1 :].rstrip(), column)]
    values = [read(word) for read, word in zip(verb.arguments, arguments, strict=False)]
    example = f'"{time.text[:20]} {name.text.lower()} {verb.example}"'
    if len(arguments) < len(verb.arguments):
        raise RoadsimError(f"this order is cut short. Write it like {example}.", column=end_column)
    if len(arguments) > len(verb.arguments):
        extra = arguments[len(values)]
        raise extra.wrong(f"is too much. Write it like {example}, and comments after a semicolon.")
    return step, verb.order(*values)
