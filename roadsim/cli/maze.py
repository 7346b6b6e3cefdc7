"""`roadsim maze ...` and `roadsim pen`."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Annotated

import typer

from roadsim.cli.console import print_json, say
from roadsim.cli.options import JsonFlag, parse_size
from roadsim.games.mazes.bundled import BUILDINGS, PRIZE_MAZES, find
from roadsim.games.mazes.cube import Cube, CubeGame
from roadsim.games.mazes.game import MAX_SEED, MazeGame, fresh_seed
from roadsim.games.mazes.legend import make_legend
from roadsim.games.mazes.maze_run import MazeRun, StreetMaze
from roadsim.games.mazes.pen import draw, rows_of
from roadsim.games.mazes.prize import PrizeGame
from roadsim.games.mazes.prize_file import read_prize_maze
from roadsim.games.mazes.rooms import RoomsGame
from roadsim.games.mazes.rooms_file import read_building
from roadsim.ui.launch import run_window

if TYPE_CHECKING:
    from roadsim.ui.kit.screen import Screen
    from roadsim.ui.window import Window

maze = typer.Typer(
    help="Play one of the four maze games.\n\nExample: roadsim maze run", no_args_is_help=True
)

Seed = Annotated[
    int | None,
    typer.Option(metavar="K", min=0, max=MAX_SEED, help="The same K gives the same maze."),
]
# A maze from a file has no chance in it, but one script may pass --seed to all four games.
UnusedSeed = Annotated[int | None, typer.Option("--seed", hidden=True)]
Keys = Annotated[
    str | None,
    typer.Option(
        "--keys",
        metavar="KEYS",
        help="Play these keys with no window, five a second. Stores no score.",
    ),
]
Fog = Annotated[bool, typer.Option("--fog", help="Show only what you have already seen.")]
Size = Annotated[str | None, typer.Option(metavar="WxH", help="The window's size.")]


@maze.command()
def run(
    seed: Seed = None,
    fog: Fog = False,
    keys: Keys = None,
    json: JsonFlag = False,
    size: Size = None,
) -> None:
    """Maze Run: drive over seven letters against the clock. Keys: W A S D.

    Example: roadsim maze run --fog
    """
    if keys is None and not json:
        _open(lambda window: _openers().open_maze_run(window, seed, fog), size)
    else:
        _play(MazeRun(StreetMaze(fresh_seed() if seed is None else seed)), keys, json)


@maze.command()
def prize(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help=f"A maze file, or one of: {', '.join(PRIZE_MAZES)}."),
    ] = None,
    fog: Fog = False,
    wall: Annotated[str, typer.Option(metavar="CHARS", help="Characters that are walls.")] = "",
    floor: Annotated[str, typer.Option(metavar="CHARS", help="Characters that are empty.")] = "",
    start: Annotated[str, typer.Option(metavar="CHAR", help="The start's character.")] = "",
    exit: Annotated[str, typer.Option(metavar="CHAR", help="The exit's character.")] = "",
    prize: Annotated[
        list[str] | None,
        typer.Option(metavar="CHAR=POINTS", help="A prize and what it pays. May be repeated."),
    ] = None,
    seed: UnusedSeed = None,
    keys: Keys = None,
    json: JsonFlag = False,
    size: Size = None,
) -> None:
    """Prize maze: gather prizes and reach the exit while the score drains. Keys: W A S D.

    Examples:
      roadsim maze prize palace
      roadsim maze prize mine.txt --wall 1 --floor 0 --prize o=40
    """
    legend = make_legend(wall, floor, start, exit, prize or ())
    chosen = read_prize_maze(find(file, PRIZE_MAZES, "maze"), legend)
    if keys is None and not json:
        _open(lambda window: _openers().open_prize(window, chosen, fog), size)
    else:
        _play(PrizeGame(chosen), keys, json)


@maze.command()
def cube(seed: Seed = None, keys: Keys = None, json: JsonFlag = False, size: Size = None) -> None:
    """The cube: find the way out of a five-story car park. Keys: N S E W U D F * ?

    Example: roadsim maze cube --seed 7
    """
    if keys is None and not json:
        _open(lambda window: _openers().open_cube(window, seed), size)
    else:
        _play(CubeGame(Cube(fresh_seed() if seed is None else seed)), keys, json)


@maze.command()
def rooms(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="A building. Without one, the police headquarters."),
    ] = None,
    seed: UnusedSeed = None,
    keys: Keys = None,
    json: JsonFlag = False,
    size: Size = None,
) -> None:
    """Rooms: find every room of a building, on a map that reveals itself. Keys: W A S D.

    Example: roadsim maze rooms
    """
    building = read_building(find(file, BUILDINGS, "building"))
    if keys is None and not json:
        _open(lambda window: _openers().open_rooms(window, building), size)
    else:
        _play(RoomsGame(*building), keys, json)


def pen(
    outline: Annotated[str, typer.Argument(metavar="OUTLINE", help="The pen's commands.")],
    json: JsonFlag = False,
) -> None:
    """Print what a room's outline draws.

    Cx sets the character, and N, S, E or W the direction. A number n prints the character and
    then moves, n times. Jn moves n times without printing.

    Example: roadsim pen "C#E7S7W3C-2C#2N7"
    """
    rows = rows_of(draw(outline))
    if json:
        print_json({"rows": rows})
    elif rows:
        say("\n".join(rows))


def _play(game: MazeGame, keys: str | None, json: bool) -> None:
    game.play(keys or "")
    if json:
        print_json(game.report())
    else:
        say(game.summary)


def _open(first_screen: Callable[[Window], Screen], size: str | None) -> None:
    run_window(first_screen, parse_size(size) if size else None)


def _openers() -> ModuleType:
    """Imported only once a window is open, because they load arcade."""
    from roadsim.ui.mazes import openers

    return openers
