"""The bundled maps read the same on the oldest supported Python of this machine.

Debian 12 has 3.11.2, whose `re` differs from that of later releases.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
MAPS = sorted((PROJECT / "maps").rglob("*.map"))
OLDEST_SUPPORTED = (3, 11)
OPEN = """
import sys
from roadsim.mapfile.reader import load_city
for path in sys.argv[1:]:
    city = load_city(path)
    print(ascii((city.settings, city.rows)))
"""
# This numpy loads only in its own minor version. Any other reads all but the grid, without it.
READ_SETTINGS = """
import pathlib, sys, unittest.mock
sys.modules["numpy"] = sys.modules["numpy.typing"] = unittest.mock.MagicMock(uint8=int)
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.mapfile.syntax.settings.setting_lines import read_settings
for path in map(pathlib.Path, sys.argv[1:]):
    settings, lines, errors = read_settings(lay_out(path.read_text("utf-8"), path), None)
    ends = [(0, 0), (1, 1)]
    placed = [line.kind.read(ends, line.found["value"], settings) for line in lines]
    print(ascii((settings, placed, errors)))
"""


@pytest.fixture(scope="module")
def oldest():
    """Its version and its path."""
    names = "/usr/bin/python3", "python3", "python3.11", "python3.12"
    found = [(sys.version_info[:3], sys.executable)]
    for python in filter(None, map(shutil.which, names)):
        ask = [python, "-c", "import sys; print(*sys.version_info[:3])"]
        said = subprocess.run(ask, capture_output=True, text=True).stdout
        found.append((tuple(map(int, said.split())), python))
    return min(each for each in found if each[0] >= OLDEST_SUPPORTED)


def lines_printed(python, script):
    libraries = os.pathsep.join([str(PROJECT), sysconfig.get_path("purelib")])
    command, env = [python, "-B", "-c", script, *MAPS], os.environ | {"PYTHONPATH": libraries}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.parametrize("script", [OPEN, READ_SETTINGS], ids=["whole", "settings"])
def test_every_bundled_map_reads_the_same(oldest, script):
    version, python = oldest
    if script is OPEN and version[:2] != sys.version_info[:2]:
        pytest.skip(f"{python} cannot load this Python's numpy")
    read = lines_printed(python, script)
    assert len(read) == len(MAPS) > 0
    assert read == lines_printed(sys.executable, script)
