"""The list of commands, and how each kind of ending becomes an exit code."""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Final, NoReturn

import typer

from roadsim.base.errors import INTERRUPTED, RoadsimError
from roadsim.base.text import quoted
from roadsim.base.version import VERSION
from roadsim.cli.console import say, survive_any_console, warn
from roadsim.mapfile.bundled import bundled_paths, map_suggestion

# Each is a function or a Typer of subcommands, imported only when it is needed.
COMMANDS: Final = {
    "play": "roadsim.cli.play:play",
    "maze": "roadsim.cli.maze:maze",
    "run": "roadsim.cli.run:run",
    "compare": "roadsim.cli.compare:compare",
    "improve": "roadsim.cli.improve:improve",
    "calibrate": "roadsim.cli.calibrate:calibrate",
    "render": "roadsim.cli.render:render",
    "route": "roadsim.cli.route:route",
    "maps": "roadsim.cli.maps:maps",
    "new": "roadsim.cli.new:new",
    "import": "roadsim.cli.importing:import_command",
    "export": "roadsim.cli.export:export",
    "check": "roadsim.cli.check:check",
    "fmt": "roadsim.cli.fmt:fmt",
    "tiles": "roadsim.cli.tiles:tiles",
    "pen": "roadsim.cli.maze:pen",
}
BAD_INPUT: Final = 2

_OWN_FLAGS = ("--help", "-h", "--version")


def run(argv: Sequence[str] | None = None) -> NoReturn:
    survive_any_console()
    sys.exit(invoke(sys.argv[1:] if argv is None else argv))


def invoke(argv: Sequence[object]) -> int:
    """Run a command line and return its exit code."""
    try:
        arguments = _with_command([str(argument) for argument in argv])
        build_command(_needed_for(arguments[0])).main(arguments, prog_name="roadsim")
    except SystemExit as ending:
        return int(ending.code or 0)
    except RoadsimError as error:
        warn(str(error))
        return BAD_INPUT
    except MemoryError:
        warn("There is not enough memory for that. Use a smaller map or fewer cars.")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def build_command(names: Iterable[str] = COMMANDS) -> Any:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    app.callback()(_roadsim)
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(importlib.import_module(module), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    root = typer.main.get_command(app)
    _keep_help_whole(root)
    return root


def _print_version(asked: bool) -> None:
    if asked:
        say(f"roadsim {VERSION}")
        raise typer.Exit


def _roadsim(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A top-down city traffic simulation. With no command, roadsim [MAP] opens the game.

    Examples:
      roadsim
      roadsim classic --cars 80
      roadsim new blank -o town.map
    """


def _with_command(arguments: list[str]) -> list[str]:
    """`roadsim [MAP]` is short for `roadsim play [MAP]`."""
    first = arguments[0] if arguments else ""
    if first in COMMANDS or first in _OWN_FLAGS:
        return arguments
    if first == "help":
        return [*arguments[1:], "--help"]
    if first.isalpha() and not os.path.exists(first) and first.lower() not in bundled_paths():
        advice = map_suggestion(first, also=COMMANDS) or " See roadsim --help and roadsim maps."
        raise RoadsimError(f"{quoted(first)} is neither a command nor a map.{advice}")
    return ["play", *arguments]


def _needed_for(first_argument: str) -> Iterable[str]:
    if first_argument == "--version":
        return []
    return [first_argument] if first_argument in COMMANDS else COMMANDS


def _keep_help_whole(command: Any) -> None:
    """Typer would cut a summary short, and fill any paragraph that no backspace marks."""
    command.help = re.sub(r"\n\n(?=Example)", "\n\n\b\n", command.help or "")
    command.short_help = re.split(r"(?<=\.)\s", command.help)[0]
    for subcommand in getattr(command, "commands", {}).values():
        _keep_help_whole(subcommand)
