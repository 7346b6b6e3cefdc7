import ast
from pathlib import Path

import pytest

from roadsim.compiled.sources import Sources

PACKAGE = Path(__file__).parents[2] / "roadsim"
FILES = {
    "__init__.py": "def __getattr__(name):\n    import town.window",
    "window.py": "",
    "clock.py": "",
    "sim/__init__.py": "",
    "sim/lane.py": "",
    "sim/relay.py": "from .lane import WIDTH",
    "sim/cars/__init__.py": "",
    "sim/cars/brake.py": "",
    "sim/parts/__init__.py": "from town.sim.parts.wheel import RADIUS\nCOUNT = 4",
    "sim/parts/wheel.py": "",
    "sim/loose/bolt.py": "",
}


def notices(folder, source, edited):
    """Whether a module that says `source` gets a new fingerprint when another file is edited."""
    root = folder / "town"
    for name, text in (FILES | {"sim/cars/drive.py": source}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    before = Sources(root).fingerprint("town.sim.cars.drive")
    with (root / edited).open("a") as file:
        file.write("\nEDITED = 1")
    return Sources(root).fingerprint("town.sim.cars.drive") != before


@pytest.mark.parametrize(
    ("source", "edited"),
    [
        ("", "sim/cars/drive.py"),
        ("from town.sim.lane import WIDTH", "sim/lane.py"),
        ("import town.sim.lane", "sim/lane.py"),
        ("import math, town.sim.lane as lane", "sim/lane.py"),
        ("import town . sim . lane as lane", "sim/lane.py"),
        ("from town import clock", "clock.py"),
        ("from town.sim import lane as road", "sim/lane.py"),
        ("from town.sim import *", "sim/lane.py"),
        ("from . import brake", "sim/cars/brake.py"),
        ("from.import brake", "sim/cars/brake.py"),
        ("from .brake import PAD", "sim/cars/brake.py"),
        ("from .. import lane", "sim/lane.py"),
        ("from ...clock import STEP", "clock.py"),
        ("def late():\n\tfrom town.sim.lane import WIDTH", "sim/lane.py"),
        ("if True: x = '#'; from town.sim import lane", "sim/lane.py"),
        ("from town.sim import (\n    loose,  # (spare)\n    lane,\n)", "sim/lane.py"),
        ("from town.sim \\\n    import loose, \\\r\n    lane", "sim/lane.py"),
        ('"""Reads from disk import ("""\nfrom town.sim import (\nlane)', "sim/lane.py"),
        ("importlib.import_module('town.sim.lane')", "sim/lane.py"),
        ("from town.sim.relay import WIDTH", "sim/lane.py"),
        ("from town.sim.parts import COUNT", "sim/parts/__init__.py"),
        ("from town.sim.parts import RADIUS", "sim/parts/wheel.py"),
        ("from town.sim.parts.wheel import RADIUS", "sim/parts/__init__.py"),
        ("from town.sim.loose import bolt", "sim/loose/bolt.py"),
        ("", "sim/__init__.py"),
        ("from town import VERSION", "__init__.py"),
        ("import town", "window.py"),
    ],
)
def test_an_edit_is_noticed_through_any_kind_of_import(tmp_path, source, edited):
    assert notices(tmp_path, source, edited)


@pytest.mark.parametrize("edited", ["window.py", "sim/relay.py", "sim/cars/brake.py"])
def test_an_edit_elsewhere_is_not(tmp_path, edited):
    assert not notices(tmp_path, "from town import clock\nfrom town.sim import lane", edited)


def test_every_import_that_python_sees_in_roadsim_is_found():
    sources = Sources(PACKAGE)
    files = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
        for path in PACKAGE.rglob("*.py")
    }
    files = {name.removesuffix(".__init__"): path for name, path in files.items()}
    for module, path in files.items():
        named = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                named |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                named |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        assert named & files.keys() <= sources.behind(module) | {"roadsim"}, module


def test_the_simulation_rests_on_nothing_that_draws():
    behind = Sources(PACKAGE).behind("roadsim.sim.world")
    assert [name for name in behind if name.startswith(("roadsim.ui", "roadsim.art"))] == []


def test_a_digest_follows_the_text_and_not_where_or_when_it_was_installed(tmp_path):
    def digest(place, text):
        (root := tmp_path / place / "town").mkdir(parents=True)
        (root / "car.py").write_text("from town import clock")
        (root / "clock.py").write_bytes(text)
        return Sources(root).digest("town.car")

    assert digest("a", b"STEP = 1\n") == digest("b", b"STEP = 1\r\n") != digest("c", b"STEP = 2\n")
