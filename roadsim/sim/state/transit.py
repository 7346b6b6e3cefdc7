"""The tables of the bus lines."""

from __future__ import annotations

from roadsim.compiled.records import Byte, Exact, Flag, Real, Whole


class Line:
    """In the order of `settings.buses`."""

    every_s: Exact
    due_s: Exact  # when its next bus is to pull out, or was if it still waits. FAR after the last
    code: Whole  # of its name
    first_stop: Whole
    stops: Whole


class Stop:
    """One call of a line."""

    x: Real  # on the sidewalk's line, abreast of the front door of a bus that stands there
    y: Real
    cos: Real  # of that bus's heading
    sin: Real
    ride_s: Real  # from the line's first stop, in light traffic
    line: Whole
    queue: Whole  # the people who wait there, as they last counted themselves
    is_served: Flag  # buses stand there. Not so at a gateway, or where no way leads


class Run:
    """Of a bus. In any other vehicle it is all zeros."""

    line: Whole  # the code of the name that it shows
    stop: Whole  # that it is bound for or stands at. NOBODY once it has made its last call
    dwell_s: Real  # left of its call, which those who get on and off add to
    riders: Byte  # as they last counted themselves
    is_open: Flag  # stands at its stop, with its doors open
