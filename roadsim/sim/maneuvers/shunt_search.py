"""Finding the simplest way to shunt among standing things: a search over short arcs."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import is_on_road, tile_under
from roadsim.network.network import Network, is_closed, lane_beyond, spans_in, tile_of
from roadsim.network.pieces import from_center_m
from roadsim.network.shapes import pose_on
from roadsim.sim.driving.lookout import Sees, along_arc, clearance, ghost_of
from roadsim.sim.maneuvers.park import may_park
from roadsim.sim.physics.boxes import Rectangle, box_from_axle, point_of, tiles_near
from roadsim.sim.physics.steering import SHUNT_STEP_M, full_lock
from roadsim.sim.state.car import CENTERED_M, INNER_OFFSET_M, OUTER_OFFSET_M
from roadsim.sim.state.kinds import Purpose
from roadsim.sim.state.levels import deck_at, footing_at
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.scratch import ShuntNode
from roadsim.sim.state.settling import MISFIT_M, Fit, fit_in_tile
from roadsim.sim.state.traffic import FAR, SHUNT_STEPS, AxlePose, Shunt, Traffic

AREA_M: Final = 7.5  # each way from a point just ahead of the car
PLANNING_MARGIN_M: Final = 0.3
SQUEEZING_MARGIN_M: Final = 0.15  # as a last resort: a tail has to swing toward a wall to leave it
STRIDES: Final = 3  # in each step, at which the body is checked
STRIDE_M: Final = SHUNT_STEP_M / STRIDES
CELL_M: Final = 0.7  # poses within one cell, heading and gear count as one
CELLS: Final = 56  # each way
HEADINGS: Final = 25
# Costs, in steps forward.
REVERSE_COST: Final = 2
STEERING_COST: Final = 2
GEAR_COST: Final = 6
STRAIGHT_ENOUGH: Final = 0.14  # radians, and just over half a step of heading
TURNED_OFFSETS_M: Final = (-1.1, 2.2)  # from which a car that has turned round can merge
BLOCKING_SKEWS: Final = (0.85, 1.3)  # radians: across both lanes, and quick to leave either way
OFF_CENTER_M: Final = 0.35


@rule
def search(traffic: Traffic, car: int, on_road: bool) -> tuple[int, bool]:
    """The last node of the way, or NOBODY, and whether that reaches the goal.

    Unless it has to stay `on_road`, the way leads as near to its lane as it can.
    """
    nodes, queue = traffic.shunt_nodes, traffic.shunt_queue
    queue[:] = NOBODY
    traffic.shunt_seen[:] = False
    root = nodes[0]
    root.x, root.y, root.cos, root.sin = ghost_of(traffic, car).pose
    root.gap_m = clearance(traffic, car, pose_of(root), Sees.EVERYTHING)[0]
    root.parent, root.next, root.turned, root.gear, root.lock = NOBODY, NOBODY, 0, 0, 0
    queue[0], count, nearest = 0, 1, 0
    for cost in range(len(queue) - GEAR_COST - REVERSE_COST - STEERING_COST):
        row = int(queue[cost])
        while row != NOBODY:
            if is_goal(traffic, car, pose_of(nodes[row])):
                return row, True
            if not on_road:
                gain_m = from_lane_m(traffic, car, nearest) - from_lane_m(traffic, car, row)
                nearest = row if gain_m > 0.5 else nearest
            if count + 6 <= len(nodes):
                count = branch(traffic, car, row, cost, count, on_road)
            row = nodes[row].next
    return nearest if nearest > 0 else NOBODY, False


@rule
def area_of(shunt: Shunt) -> tuple[int, int, int, int]:
    """The tiles that a car shunts in: left, top, right and bottom."""
    x, y = shunt.area_x, shunt.area_y
    return tile_of(x - AREA_M), tile_of(y - AREA_M), tile_of(x + AREA_M), tile_of(y + AREA_M)


@rule
def pose_of(node: ShuntNode) -> AxlePose:
    return node.x, node.y, node.cos, node.sin


@rule
def branch(traffic: Traffic, car: int, row: int, cost: int, count: int, on_road: bool) -> int:
    """Queue the poses one step from a node. Returns the number of nodes that there are then."""
    node, area = traffic.shunt_nodes[row], area_of(traffic.shunts[car])
    margin_m = PLANNING_MARGIN_M if on_road else SQUEEZING_MARGIN_M
    for gear in (1, -1):
        for change in range(3):
            lock = (node.lock + 1 + change) % 3 - 1
            x, y, cos, sin = pose = along_arc(
                pose_of(node), lock * full_lock(traffic.bodies[car]), gear * SHUNT_STEP_M
            )
            box = box_from_axle(traffic.bodies[car], x, y, cos, sin)
            left, top, right, bottom = tiles_near(box, 0.0)
            if left < area[0] or top < area[1] or right > area[2] or bottom > area[3]:
                continue
            if on_road and not is_well_on_road(traffic, car, box.x, box.y):
                continue
            turned = (node.turned + lock * gear) % HEADINGS
            column = int((x - area[0] * TILE_M) / CELL_M)
            line = int((y - area[1] * TILE_M) / CELL_M)
            cell = min(line, CELLS - 1) * CELLS + min(column, CELLS - 1)
            seen = (cell * HEADINGS + turned) * 2 + (gear > 0)
            # Keeping the wheel where it is may always go on, so that no simple way is lost.
            if traffic.shunt_seen[seen] and (change > 0 or gear != node.gear or cost > 30):
                continue
            gap_m = widest_gap_m(traffic, car, node, gear, lock, margin_m)
            if gap_m < -1:
                continue
            traffic.shunt_seen[seen] = True
            child, total = traffic.shunt_nodes[count], cost + (1 if gear > 0 else REVERSE_COST)
            if node.gear != 0:
                total += GEAR_COST if gear != node.gear else STEERING_COST * (change > 0)
            child.x, child.y, child.cos, child.sin = pose
            child.gap_m, child.parent = gap_m, row
            child.turned, child.gear, child.lock = turned, gear, lock
            child.next, traffic.shunt_queue[total] = traffic.shunt_queue[total], count
            count += 1
    return count


@rule
def is_well_on_road(traffic: Traffic, car: int, x: float, y: float) -> bool:
    """A flyover does not count, unless the car is on it: either level would do for a goal."""
    body = traffic.bodies[car]
    if body.level == 0 and deck_at(traffic.network, x, y, 0.0) != NOBODY:
        return False
    for east, south in ((0.3, 0.3), (0.3, -0.3), (-0.3, 0.3), (-0.3, -0.3)):
        if not is_on_road(traffic.network, x + east, y + south):
            return False
    return True


@rule
def widest_gap_m(
    traffic: Traffic, car: int, node: ShuntNode, gear: int, lock: int, margin_m: float
) -> float:
    """The most clearance that the car has had by the end of a step, or -inf if it is blocked."""
    pose, widest_m = pose_of(node), wide(node.gap_m)
    for _ in range(STRIDES):
        pose = along_arc(pose, lock * full_lock(traffic.bodies[car]), gear * STRIDE_M)
        gap_m = clearance(traffic, car, pose, Sees.EVERYTHING)[0]
        if gap_m < min(margin_m, widest_m - 0.005):
            return -math.inf
        widest_m = max(widest_m, gap_m)
    return widest_m


@rule
def is_goal(traffic: Traffic, car: int, pose: AxlePose) -> bool:
    shunt, (x, y, cos, sin) = traffic.shunts[car], pose
    if shunt.purpose == Purpose.REACH_CURB:
        return may_park(traffic, car, box_from_axle(traffic.bodies[car], x, y, cos, sin))
    if shunt.purpose == Purpose.BLOCK:
        return blocks_street(traffic, car, box_from_axle(traffic.bodies[car], x, y, cos, sin))
    turning = shunt.purpose == Purpose.TURN_ROUND
    if turning and cos * math.cos(shunt.from_heading) + sin * math.sin(shunt.from_heading) > -0.2:
        return False
    footing = footing_at(traffic.network, traffic.bodies[car], x, y, cos, sin)
    tile_x, tile_y = tile_under(traffic.network, x, y)
    fit = fit_in_tile(traffic.network, tile_x, tile_y, pose, footing)
    is_past_its_end = fit.misfit_m > abs(fit.offset_m) + MISFIT_M * abs(fit.skew) + 0.4
    if abs(fit.skew) > STRAIGHT_ENOUGH or is_past_its_end or passes_barrier(traffic, car, fit):
        return False
    if turning and fit.connector == NOBODY:
        return TURNED_OFFSETS_M[0] < fit.offset_m < TURNED_OFFSETS_M[1]
    if shunt.purpose == Purpose.CENTER:
        return abs(fit.offset_m) < CENTERED_M
    in_line = INNER_OFFSET_M < fit.offset_m < OUTER_OFFSET_M
    return in_line and (not turning or leads_to_refuge(traffic.network, fit))


@rule
def passes_barrier(traffic: Traffic, car: int, fit: Fit) -> bool:
    """Whether a car that is bound for no closed street would be in one there, or about to be."""
    network, route = traffic.network, traffic.routes[car]
    lane = network.lanes[fit.lane]
    if fit.connector != NOBODY:
        lane = lane_beyond(network, lane, network.connectors[fit.connector])
    is_bound = is_closed(lane_of(network, route, 0)) or is_closed(
        lane_of(network, route, route.kept)
    )
    return is_closed(lane) and not is_bound


@rule
def blocks_street(traffic: Traffic, car: int, box: Rectangle) -> bool:
    """Whether a body lies across the center line, within the tile that is its goal."""
    x, y = wide(traffic.intents[car].goal_x), wide(traffic.intents[car].goal_y)
    for ahead in (-1.0, 1.0):
        for aside in (-1.0, 1.0):
            corner_x, corner_y = point_of(box, ahead, aside)
            if tile_under(traffic.network, corner_x, corner_y) != (x, y):
                return False
    footing = footing_at(traffic.network, traffic.bodies[car], box.x, box.y, box.cos, box.sin)
    fit = fit_in_tile(traffic.network, x, y, (box.x, box.y, box.cos, box.sin), footing)
    is_across = BLOCKING_SKEWS[0] < abs(fit.skew) < BLOCKING_SKEWS[1]
    return (
        is_across
        and abs(fit.offset_m + from_center_at_m(traffic.network, x, y, fit.lane)) < OFF_CENTER_M
    )


@rule
def from_center_at_m(network: Network, x: int, y: int, lane: int) -> float:
    for row in spans_in(network, x, y):
        if network.spans[row].lane == lane and network.spans[row].piece != NOBODY:
            return from_center_m(network.pieces[network.spans[row].piece])
    return FAR


@rule
def leads_to_refuge(network: Network, fit: Fit) -> bool:
    """Whether a car on this connector can get out of everybody's way without asking for more."""
    connector = network.connectors[fit.connector]
    onward = lane_beyond(network, network.lanes[fit.lane], connector)
    return connector.is_refuge or onward.length_m > 0


@rule
def from_lane_m(traffic: Traffic, car: int, row: int) -> float:
    place, node = traffic.places[car], traffic.shunt_nodes[row]
    x, y, _, _ = pose_on(traffic.network.pieces[place.piece], place.along_m - place.piece_m, 0.0)
    return math.hypot(x + place.origin_x - node.x, y + place.origin_y - node.y)


@rule
def take_first_gear(traffic: Traffic, car: int, last: int, reaches_goal: bool) -> None:
    """Have the car drive the way that ends at a node, as far as its first change of gear."""
    nodes, shunt = traffic.shunt_nodes, traffic.shunts[car]
    row, following = last, NOBODY
    while row != 0:
        nodes[row].next, following, row = following, row, nodes[row].parent
    shunt.steps, shunt.driven_m = 0, 0.0
    gear = nodes[following].gear if following != NOBODY else 1
    while following != NOBODY and nodes[following].gear == gear and shunt.steps < SHUNT_STEPS:
        shunt.locks[shunt.steps] = nodes[following].lock
        shunt.steps += 1
        following = nodes[following].next
    traffic.pedals[car].gear, shunt.is_final = gear, reaches_goal and following == NOBODY
