"""A small town for the city screen's tests, and ways to point at things in it."""

from arcade import MOUSE_BUTTON_LEFT

from roadsim.city.grid import center_of, tile_at
from roadsim.sim.vehicles import POLICE_MODEL
from tests.ui.player import world_of

TOWN = """\
; Two rings of streets, and an island that no road reaches.
name: Testville
police: 3
cars: 12
reckless: 0%

gggggggggggggggggggggggggggggg
g╔═══════╦═══════╦═══════╗gggg
g║1111111║2222222║ttttttt║gggg
g║1ggggg1║2ggggg2║tgggggt║g╔╗g
g║1ggggg1║2ggggg2║tgggggt║g╚╝g
g║111P111║2222222║ttttttt║gggg
g╠═══════╬═══════╬═══════╣gggg
g║1111111║~~~~~~~║1111111║gggg
g║1ggggg1║~~~~~~~║1ggggg1║gggg
g║1ggggg1║~~~~~~~║1ggggg1║gggg
g║1111111║~~~~~~~║1111111║gggg
g╠═══════╩═══════╩═══════╣gggg
g║ggggggggggggggggggggggg║gggg
g║ggggggggggggggggggggggg║gggg
g║ggggggggggggggggggggggg║gggg
g║ggggggggggggggggggggggg║gggg
g║ggggggggggggggggggggggg║gggg
g║ggggggggggggggggggggggg║gggg
g╚═══════════════════════╝gggg
gggggggggggggggggggggggggggggg
"""
ISLAND = (27, 3)
COMMUTER_TOWN = """\
name: Commuterville
police: 1
reckless: 0%
clock: 18:00
day: 12 min
trips: 900 an hour
trips 0,4 to 17,4: 400 an hour
street 4,4: {Mill} 100% Lane
street 13,4: High Street

..................
..+------+------+.
..|111111|222222|.
..|111P11|444444|.
--+------+------+-
..|111111|222222|.
..+------+------+.
"""


def point_of(screen, tile):
    """The corner of a tile's pavement, where no car is, with the view moved there if need be."""
    x_m, y_m = center_of(tile)
    return in_view(screen, x_m + 5.7, y_m + 5.7)


def middle_of(screen, tile):
    return screen.camera.to_screen(*center_of(tile))


def drag(player, start, end, modifiers=0):
    """From tile to tile, along the row first, as a hand would."""
    points = [middle_of(player.window.top, tile) for tile in (start, (end[0], start[1]), end)]
    first, *others = (player.in_window(*point) for point in points)
    player.move(*points[0])
    player.draw()
    player.send("on_mouse_press", *first, MOUSE_BUTTON_LEFT, modifiers)
    for point in others:
        player.send("on_mouse_drag", *point, 0, 0, MOUSE_BUTTON_LEFT, modifiers)
    player.send("on_mouse_release", *others[-1], MOUSE_BUTTON_LEFT, modifiers)
    player.frames(dt_s=0)


def point_on(screen, car):
    return in_view(screen, *screen.state.place_of(world_of(screen).car(car)))


def in_view(screen, x_m, y_m):
    camera = screen.camera
    if not camera.viewport.inset(60, 180).contains(*camera.to_screen(x_m, y_m)):
        camera.look_at(x_m, y_m)
    return camera.to_screen(x_m, y_m)


def tile_of(screen, car):
    record = world_of(screen).car(car)
    return tile_at(record["x"], record["y"])


def a_civilian(screen):
    """One on the main streets, and clear of the cards in the screen's corners."""
    cars = world_of(screen).cars
    fitting = (cars["model"] != POLICE_MODEL) & (cars["x"] < 26 * 12) & (cars["y"] < 12 * 12)
    return int(cars["id"][fitting].min())


def targets(screen):
    duties = {car: world_of(screen).duty(car) for car in world_of(screen).police_ids}
    return {car: duty.targets for car, duty in duties.items() if duty.targets}
