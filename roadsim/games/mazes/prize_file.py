"""Reading a prize maze from text."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable
from roadsim.city.grid import Tile
from roadsim.games.mazes.game import ways_from
from roadsim.games.mazes.grid_game import steps_on
from roadsim.games.mazes.legend import STANDARD_LEGEND, Legend, Meaning
from roadsim.games.mazes.prize import PrizeMaze
from roadsim.mapfile.syntax.encodings import read_grid_text

MAX_FILE_BYTES: Final = 1024 * 1024
MAX_CELLS: Final = 256  # each way


def read_prize_maze(path: Path, legend: Legend = STANDARD_LEGEND) -> PrizeMaze:
    return parse_prize_maze(read_grid_text(path, "maze", MAX_FILE_BYTES), path, legend)


def parse_prize_maze(text: str, path: Path, legend: Legend = STANDARD_LEGEND) -> PrizeMaze:
    grid = _Grid(text, path, legend)
    start = grid.the_only("start", "* or S")
    way_out = grid.the_only("exit", "X or E")
    floor = frozenset(tile for tile, meaning in grid.cells.items() if meaning != "wall")
    if way_out not in ways_from(start, partial(steps_on, floor)):
        raise grid.refuse(
            way_out,
            f"this exit cannot be reached from the start at {grid.place_of(start)}. "
            "Open a wall between them; there are no diagonal moves.",
        )
    prizes = {tile: points for tile, points in grid.cells.items() if isinstance(points, int)}
    name = printable(path.stem).replace("_", " ").capitalize()
    return PrizeMaze(name, grid.width, grid.height, floor, start, way_out, prizes)


class _Grid:
    """The meaning of each cell, and the way back to its place in the file."""

    def __init__(self, text: str, path: Path, legend: Legend) -> None:
        self._path = path
        self._legend = legend
        lines = [
            (number, line)
            for number, line in enumerate(text.split("\n"), 1)
            if ";" in legend or not line.lstrip().startswith(";")
        ]
        if not any(line.strip() for _, line in lines):
            raise RoadsimError("there is no maze here. Draw one with #, * and X.", path)
        columns = self._columns_with_cells([line for _, line in lines if line.strip()])
        lines = [(number, line[columns.start :: columns.step]) for number, line in lines]
        self._lines, indent = self._without_margin(lines)
        self._columns = columns[indent:]
        self.width = max(len(line) for _, line in self._lines)
        self.height = len(self._lines)
        if max(self.width, self.height) > MAX_CELLS:
            beyond = (MAX_CELLS, 0) if self.width > MAX_CELLS else (0, MAX_CELLS)
            raise self.refuse(
                beyond,
                f"this maze is {self.width:,} by {self.height:,} cells, and the limit is "
                f"{MAX_CELLS} each way. Make it smaller.",
            )
        self.cells = {
            (x, y): self._meaning(line[x], (x, y)) if x < len(line) else "floor"
            for y, (_, line) in enumerate(self._lines)
            for x in range(self.width)
        }
        for y, (_, line) in enumerate(self._lines):
            if not line:
                problem = "an empty line inside the maze. Remove it, or fill it with . for floor."
                raise self.refuse((0, y), problem)

    def the_only(self, role: Meaning, usual: str) -> Tile:
        tiles = [tile for tile, meaning in self.cells.items() if meaning == role]
        if not tiles:
            raise self.refuse(
                (0, 0),
                f"this maze has no {role}. Mark one cell with {usual}, "
                f"or name your own mark with --{role}.",
            )
        if len(tiles) > 1:
            raise self.refuse(
                tiles[1],
                f"a second {role}; the first is at {self.place_of(tiles[0])}. Keep one, "
                "or say what this character means with --wall, --floor or --prize.",
            )
        return tiles[0]

    def place_of(self, tile: Tile) -> str:
        return f"line {self._lines[tile[1]][0]}, column {self._columns[tile[0]] + 1}"

    def refuse(self, tile: Tile, problem: str) -> RoadsimError:
        line, column = self._lines[tile[1]][0], self._columns[tile[0]] + 1
        return RoadsimError(problem, self._path, line, column)

    def _meaning(self, character: str, tile: Tile) -> Meaning:
        if character in self._legend:
            return self._legend[character]
        if character == "\t":
            raise self.refuse(tile, "a tab, whose width is anyone's guess. Use spaces.")
        raise self.refuse(
            tile,
            f"unknown character {character!r}. Say what it means with --wall, --floor, "
            "--start, --exit or --prize, or put ; before a line that is not part of the maze.",
        )

    def _columns_with_cells(self, rows: list[str]) -> range:
        """Every other one, in a maze that has a space between its cells to make them square."""
        first = min(len(row) - len(row.lstrip(" ")) for row in rows) % 2
        walls = (sum(self._legend.get(cell) == "wall" for cell in row) for row in rows)
        is_spaced = not any(row[1 - first :: 2].strip(" ") for row in rows) and max(walls) >= 3
        return range(first, MAX_FILE_BYTES, 2) if is_spaced else range(MAX_FILE_BYTES)

    def _without_margin(self, lines: list[tuple[int, str]]) -> tuple[list[tuple[int, str]], int]:
        """Spaces and blank lines are padding in a maze with an outer wall, and floor without."""
        inked = [(number, line.rstrip()) for number, line in lines if line.strip()]
        indent = min(len(line) - len(line.lstrip(" ")) for _, line in inked)
        rows = [line[indent:] for _, line in inked]
        rim = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
        if len(rows) >= 3 and all(self._legend.get(character) != "floor" for character in rim):
            return [(number, line[indent:]) for number, line in inked], indent
        first, last = inked[0][0], inked[-1][0]
        return [(number, line) for number, line in lines if line or first < number < last], 0
