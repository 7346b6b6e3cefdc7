"""The tables of the bus lines."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.records import Byte, Exact, Flag, Real, Sign, Whole

DOORS_S: Final = 4.0  # of a call at which nobody gets on or off
PULLING_OUT_S: Final = 2.5  # before its end, from when a bus signals and nobody begins to pass it


class Line:
    """In the order of `settings.buses`."""

    every_s: Exact
    from_s: Exact  # -FAR if it has always run
    to_s: Exact
    due_s: Exact  # when its next bus is to pull out, or was if it still waits. FAR after the last
    code: Whole  # of its name
    first_stop: Whole
    stops: Whole
    from_x: Whole  # the driveway or gateway that its buses come from
    from_y: Whole
    to_x: Whole  # the gateway that they leave by
    to_y: Whole
    from_way: Sign  # or NOBODY, if it cannot run
    to_way: Sign  # or NOBODY, if they take the first driveway


class Stop:
    """One call of a line."""

    along_m: Exact  # its lane, where the axle of a bus stands
    x: Real  # on the sidewalk's line, abreast of the front door of a bus that stands there
    y: Real
    cos: Real  # of that bus's heading
    sin: Real
    ride_s: Real  # from the line's first stop, in light traffic
    lane: Whole  # or NOBODY
    tile_x: Whole  # where a bus stands, which is near the map's tile if none fits on that
    tile_y: Whole
    line: Whole
    queue: Whole  # the people who wait there, as they last counted themselves
    is_served: Flag  # buses stand there. Not so at a gateway, or where no way leads


class Run:
    """Of a bus. In any other vehicle it is all zeros."""

    call_m: Exact  # along its route, where it is to stand. FAR unless that is before its gate
    held_m: Exact  # odometer readings: up to which it holds its swath,
    wanted_m: Exact  # up to which it has been refused one,
    give_up_m: Exact  # and at which it skips its stop, unless this is 0
    first_footprint: Whole
    footprints: Whole
    held_footprints: Whole  # the first of those
    line: Whole  # the code of the name that it shows
    stop: Whole  # that it is bound for or stands at. NOBODY once it has made its last call
    dwell_s: Real  # left of its call, which those who get on and off add to
    riders: Byte  # as they last counted themselves
    is_open: Flag  # stands at its stop, with its doors open
    yields: Flag  # its swath, while it stands to let others by


class Footprint:
    """Where the body of a bus will be. Like every mark, it is made anew at each decision."""

    along_m: Exact  # of its axle, on its route
    x: Exact  # of its center
    y: Exact
    cos: Exact
    sin: Exact
