"""The wheel, built through the sdist, works on an unfriendly machine.

The new environment borrows this one's libraries. To save minutes, it compiles only one kernel,
and runs the rules as plain Python.
"""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import time
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from tests.ui.display import start_xvfb

PROJECT = Path(__file__).parents[1]
PATIENCE_S = 600


@dataclass
class Install:
    program: Path
    package: Path
    folder: Path  # where the user works
    environment: dict[str, str]

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [self.program, *arguments],
            cwd=self.folder,
            env={**self.environment, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        out, err = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == 0, err
        return out.decode("ascii")


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    root = tmp_path_factory.mktemp("install") / "Zoë's odd place"
    python = [sys.executable, "-m"]
    subprocess.run([*python, "build", "--no-isolation", "-o", root, PROJECT], check=True)
    venv.create(root / "env", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", dict.fromkeys(("base", "platbase"), str(root / "env")))
    scripts, site = Path(paths["scripts"]), Path(paths["purelib"])
    (wheel,) = root.glob("*.whl")
    pip = [*python, "pip", "--python", root / "env", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel], check=True)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    package = site / "roadsim"
    installed = files_in(package)
    folders = [package, *package.glob("**/")]
    for folder in folders:
        folder.chmod(stat.S_IREAD | stat.S_IEXEC)
    # Nothing can be made inside a file, even by root.
    (root / "home").touch()
    own = ("ROADSIM_", "XDG_", "PYTHON", "NUMBA_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    environment |= {"HOME": str(root / "home"), "TMPDIR": str(root), "PYTHONIOENCODING": "ascii"}
    environment["NUMBA_DISABLE_JIT"] = "1"
    (root / "work").mkdir()
    yield Install(scripts / "roadsim", package, root / "work", environment)
    for folder in folders:
        folder.chmod(stat.S_IRWXU)
    assert files_in(package) == installed, "roadsim wrote into its own install"


def test_the_wheel_holds_all_code_and_data(install):
    expected = files_in(PROJECT / "roadsim")
    for data in ("tiles", "maps", "palettes"):
        expected |= {Path("_data", data, file) for file in files_in(PROJECT / data)}
    assert files_in(install.package) == expected


def test_it_runs_a_bundled_map_from_its_own_data(install):
    (default, *_) = json.loads(install.run("maps", "--json"))["maps"]
    assert Path(default["path"]).is_relative_to(install.package)
    figures = json.loads(install.run("run", "classic", "--cars", "3", "--seconds", "2", "--json"))
    assert figures["cars"] == 3
    assert figures["mean_speed_mps"] > 0


def test_it_compiles_and_keeps_the_result_without_a_home_folder(install):
    route = install.run("route", "classic", "4,1", "17,15", "--json", NUMBA_DISABLE_JIT="0")
    assert json.loads(route)["tiles"] >= 27
    assert list(Path(install.environment["TMPDIR"]).glob("**/compiled/**/*.nbc"))


def test_it_plays_a_maze(install):
    cube = ("maze", "cube", "--seed", "3", "--json")
    solution = json.loads(install.run(*cube))["solution"]
    assert json.loads(install.run(*cube, "--keys", solution))["finished"]


def test_it_makes_and_draws_a_map_with_an_odd_name(install):
    assert "ma cite.map" in install.run("new", "blank", "--size", "9x7", "-o", "ma cité.map")
    install.run("render", "ma cité.map", "-o", "ma cité.png")
    with Image.open(install.folder / "ma cité.png") as image:
        assert image.size == (9 * 40, 7 * 40)


@pytest.mark.skipif(sys.platform != "linux", reason="drives the window through Xvfb and xdotool")
def test_it_opens_the_game(install):
    server, display = start_xvfb()
    game = install.start("classic", "--cars", "3", "--record", "game.rec", DISPLAY=display)

    def wait_for(name, meanwhile=lambda: None):
        deadline = time.monotonic() + PATIENCE_S
        while not (install.folder / name).exists():
            assert game.poll() is None, game.communicate()[1]
            assert time.monotonic() < deadline, f"no {name}"
            meanwhile()
            time.sleep(0.3)

    def press_screenshot_key():
        command = ["xdotool", "mousemove", "400", "300", "key", "F12"]
        subprocess.run(command, env={**os.environ, "DISPLAY": display}, check=True)

    try:
        wait_for("game.rec")  # the recording begins when the city is on screen
        wait_for("roadsim-001.png", press_screenshot_key)
    finally:
        game.kill()
        game.communicate()
        server.terminate()
        server.wait()
    with Image.open(install.folder / "roadsim-001.png") as screenshot:
        colors = screenshot.convert("RGB").getcolors(2**24)
    greenery = sum(count for count, (red, green, blue) in colors if green > 20 + max(red, blue))
    assert greenery > 20_000


@pytest.mark.skipif(os.name == "nt", reason="./dev is a shell script")
def test_dev_explains_a_library_that_would_have_to_be_compiled(tmp_path):
    """The only source of packages is a folder with a source archive in it."""
    shutil.copy(PROJECT / "dev", tmp_path)
    (tmp_path / "pyproject.toml").write_text(
        '[build-system]\nrequires = ["needs-compiler"]\nbuild-backend = "needs_compiler"'
    )
    (tmp_path / "setup.py").write_text("raise SystemExit('gcc failed')")
    shutil.make_archive(tmp_path / "needs_compiler-1.0", "zip", tmp_path, "setup.py")
    venv.create(tmp_path / ".venv", symlinks=True)
    (site,) = tmp_path.glob(".venv/lib/*/site-packages")
    (site / "pip").symlink_to(Path(sysconfig.get_path("purelib"), "pip"))
    (tmp_path / ".venv/bin/pip").symlink_to(sys.executable)
    offline = {**os.environ, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = subprocess.run([tmp_path / "dev", "play"], env=offline, capture_output=True, text=True)
    assert done.returncode == 2 and "no ready-built package" in done.stderr
    assert "needs_compiler-1.0.zip" not in done.stderr
