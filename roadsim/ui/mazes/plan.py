"""The map that reveals itself: the rooms found so far, one floor at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Final

from arcade import key

from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import TILE_M, Tile
from roadsim.games.mazes.building import ENCLOSING, Building, FloorCell, Part, Room
from roadsim.games.mazes.game import beside
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Align, Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.screen import Binding, Host
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.chase_camera import lawn

CHOOSING_FLOORS: Final = Binding("PgUp / PgDn, 1-9", "Choose the floor on the map")

_CARPETS: Final[tuple[Color, ...]] = (
    (62, 88, 124, 255),
    (108, 92, 78, 255),
    (58, 106, 104, 255),
    (96, 80, 116, 255),
    (84, 104, 78, 255),
    (120, 80, 80, 255),
    (82, 92, 108, 255),
)
# The color and the thickness, in cells, of everything that a wall can be.
_WALLS: Final[dict[Part, tuple[Color, float]]] = {
    Part.WALL: ((226, 230, 238, 255), 0.375),
    Part.WINDOW: ((120, 200, 255, 255), 0.1875),
    Part.BARS: ((168, 178, 196, 255), 0.0625),
    Part.DOOR: (theme.faded(theme.ACCENT, 0.9), 0.1875),
}
_GRID_CELLS: Final = 2

Shape = tuple[Rect, Color]  # in cells


class PlanView:
    def __init__(self, window: Host, art: TileSet, building: Building) -> None:
        self.building = building
        self.floor = building.floors[0]  # the one on show
        self.ground = lawn(*(max(cell[axis] for cell in building.parts) + 1 for axis in (1, 2)))
        self.sprites = MapView(window, lawn(1, 1), art)
        self._sheet = art.sprites
        self._pieces: dict[Room, _Piece] = {}

    def on_key(self, symbol: int) -> bool:
        """Choose a floor. False if the key is not for that."""
        floors = self.building.floors
        if step := {key.PAGEUP: 1, key.PAGEDOWN: -1}.get(symbol):
            self.floor = floors[int(clamp(floors.index(self.floor) + step, 0, len(floors) - 1))]
        elif key.KEY_0 <= symbol <= key.KEY_9 and symbol - key.KEY_0 in floors:
            self.floor = symbol - key.KEY_0
        else:
            return False
        return True

    def draw(
        self, canvas: Canvas, camera: Camera, found: Collection[Room], here: Room | None
    ) -> None:
        rooms = [room for room in found if room.floor == self.floor]
        # A room within a room is drawn after it.
        pieces = [self._piece(room) for room in sorted(rooms, key=lambda room: -len(room.inside))]
        with canvas.clipped(camera.viewport):
            _draw_paper(canvas, camera)
            for piece in pieces:
                _fill(canvas, camera, piece.lit_floor if piece.room is here else piece.floor)
            _fill(canvas, camera, {shadow for piece in pieces for shadow in piece.shadows})
            self.sprites.draw_sprites(canvas, camera, joined(piece.things for piece in pieces))
            _fill(canvas, camera, [door for piece in pieces for door in piece.doors])
            _fill(canvas, camera, [wall for piece in pieces for wall in piece.walls])
            for room in rooms:
                _draw_titles(canvas, camera, room)
            if not rooms:
                words = "You have not been to this floor."
                canvas.text(words, *camera.viewport.center, color=theme.MUTED, align="center")

    def draw_thumbnail(self, canvas: Canvas, rect: Rect, found: Collection[Room]) -> Camera:
        """These rooms as plain patches, with the whole building fitted to `rect`."""
        small = Camera(self.ground)
        small.viewport = rect
        small.fit()
        for room in found:
            _fill(canvas, small, self._piece(room).patch)
        return small

    def floor_button(self, canvas: Canvas, rect: Rect, floor: int) -> None:
        edge = theme.ACCENT if floor == self.floor else None
        widgets.card(canvas, rect, partial(setattr, self, "floor", floor), f"Floor {floor}", edge)

    def _piece(self, room: Room) -> _Piece:
        if room not in self._pieces:
            self._pieces[room] = _Piece(self.building, room, self._sheet)
        return self._pieces[room]


class _Piece:
    """One room's share of the plan. Walls run through the middle of their cells."""

    def __init__(self, building: Building, room: Room, sheet: SpriteSheet) -> None:
        self.room = room
        # As they stand in the building, where a neighbor may have added a door or stairs.
        parts = {tile: building.parts[FloorCell(room.floor, *tile)] for tile in room.parts}
        carpet = _CARPETS[building.rooms.index(room) % len(_CARPETS)]
        self.patch = [(block.inset(-0.5), carpet) for block in _merged(_runs(room.inside))]
        stripe = theme.mixed(carpet, theme.WHITE, 0.035)
        stripes = [(run.inset(-0.5, 0), stripe) for run in _runs(room.inside) if run.y % 2]
        self.floor = self.patch + stripes
        self.lit_floor = [(rect, theme.mixed(c, theme.WHITE, 0.14)) for rect, c in self.floor]
        self.doors = _wall_shapes(room, parts, Part.DOOR)
        kinds = (Part.BARS, Part.WINDOW, Part.WALL)
        self.walls = [shape for kind in kinds for shape in _wall_shapes(room, parts, kind)]
        shade = theme.faded(theme.INK, 0.22)
        self.shadows = [(rect.moved(0.14, 0.18), shade) for rect, _ in self.walls]
        self.things = joined(_furniture({t: parts[t] for t in room.inside}, sheet))


def _wall_shapes(room: Room, parts: dict[Tile, Part], kind: Part) -> list[Shape]:
    """Each cell of this kind of wall reaches out to the walls beside it."""
    color, thickness = _WALLS[kind]
    rects = []
    for (x, y), part in parts.items():
        if part is kind and room.parts[x, y] in ENCLOSING:
            east, south, west, north = (
                0.5 if parts.get(beside((x, y), side)) in ENCLOSING else thickness / 2
                for side in range(4)
            )
            across = Rect(x + 0.5 - west, y + 0.5 - thickness / 2, west + east, thickness)
            down = Rect(x + 0.5 - thickness / 2, y + 0.5 - north, thickness, north + south)
            rects += [rect for rect in (across, down) if max(rect.w, rect.h) > 0.5] or [across]
    if kind is Part.BARS:
        thirds = [third for r in rects for third in (r.columns(3) if r.w > r.h else r.rows(3))]
        rects += [third.centered(0.1875, 0.1875) for third in thirds]
    return [(rect, color) for rect in _merged(rects)]


def _merged(rects: Iterable[Rect]) -> list[Rect]:
    """The same area in fewer pieces: those that continue one another become one."""
    for _ in ("downward", "and, turned over, across"):
        joins: list[Rect] = []
        for rect in sorted(rects, key=lambda rect: (rect.x, rect.w, rect.y)):
            if joins and (joins[-1].x, joins[-1].w, joins[-1].bottom) == (rect.x, rect.w, rect.y):
                joins[-1] = joins[-1]._replace(h=joins[-1].h + rect.h)
            else:
                joins.append(rect)
        rects = [Rect(y, x, h, w) for x, y, w, h in joins]
    return list(rects)


def _furniture(parts: dict[Tile, Part], sheet: SpriteSheet) -> Iterator[Instances]:
    for (x, y), part in sorted(parts.items()):
        if part not in (Part.FLOOR, Part.CAR, *ENCLOSING):
            name = "mazes/" + part.name.lower().replace("_", "-")
            scale = 1.25 if part in (Part.STAIRS_UP, Part.STAIRS_DOWN) else 1.0
            yield sheet.place(name, (x + 0.5) * TILE_M, (y + 0.5) * TILE_M, scale=scale)
    for run in _runs({tile for tile, part in parts.items() if part is Part.CAR}):
        scale = run.w * TILE_M / sheet.size_m("police")[0]
        yield sheet.place("police", run.center[0] * TILE_M, run.center[1] * TILE_M, scale=scale)


def _runs(tiles: Collection[Tile]) -> Iterator[Rect]:
    """Each unbroken row of these cells."""
    for x, y in tiles:
        if (x - 1, y) not in tiles:
            yield Rect(x, y, next(n for n in count(1) if (x + n, y) not in tiles), 1)


def _fill(canvas: Canvas, camera: Camera, shapes: Iterable[Shape]) -> None:
    (left, top), cell = camera.to_screen(0, 0), camera.points_per_m * TILE_M
    left, top = round(left), round(top)
    for (x, y, w, h), color in shapes:
        canvas.box(Rect(left + x * cell, top + y * cell, w * cell, h * cell), color)


def _draw_paper(canvas: Canvas, camera: Camera) -> None:
    view, color = camera.viewport, theme.mixed(theme.BACKDROP, theme.POLICE, 0.08)
    gap = max(12.0, _GRID_CELLS * camera.points_per_m * TILE_M)
    left, top = camera.to_screen(TILE_M / 2, TILE_M / 2)
    canvas.box(view, theme.BACKDROP)
    for line in range(int(max(view.w, view.h) / gap) + 1):
        canvas.box(view._replace(x=view.x + (left - view.x) % gap + line * gap, w=1), color)
        canvas.box(view._replace(y=view.y + (top - view.y) % gap + line * gap, h=1), color)


def _draw_titles(canvas: Canvas, camera: Camera, room: Room) -> None:
    size = round(clamp(0.6 * camera.points_per_m * TILE_M, 11, 28))
    styles = ((theme.BOLD.sized(size), 1.0), (theme.BODY.sized(size * 5 // 6), 0.7))
    for title, (font, opacity) in zip(room.titles, styles, strict=False):
        x, y = camera.to_screen(title.x * TILE_M, (title.y + 0.5) * TILE_M)
        align: Align = "center" if title.centered else "left"
        canvas.text(title.text, x, y, font, theme.faded(theme.WHITE, opacity), align)
