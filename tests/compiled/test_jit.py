"""The decorators, on a tiny simulation in a copy of the package, with numba whole or altered."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from roadsim.compiled import cache

PACKAGE = Path(__file__).parents[2] / "roadsim"
TINY = """
import enum
from roadsim.compiled.jit import hot_rule, kernel, rule
from . import tuning

class Gear(enum.IntEnum):
    TOP = 5

@hot_rule
def less(a, b=1):
    return a - b

@rule
def gap(car, gear):
    return less(car.low, b=car.high) + less(gear) + tuning.BONUS

@kernel
def total(cars):
    return gap(cars[0], Gear.TOP)
"""
STRAY = """
import numpy as np
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.tables import Tables

@rule
def speed(tables, car):
    return tables.speeds[car]

@kernel
def last(tables):
    return speed(tables, -1)

last(Tables(speeds=np.zeros(3)))
"""
STRAY_PHASE = """
import numpy as np
from roadsim.compiled.jit import kernel
from roadsim.compiled.phases import phase
from roadsim.compiled.tables import Tables
from roadsim.compiled.threads import ThreadPool, share

@phase
def stop(tables: Tables, start: int, stop: int) -> None:
    tables.speeds[stop] = 0

@kernel
def step(tables, crew):
    share(crew, stop, tables, 3)

ThreadPool().lead(step, Tables(speeds=np.zeros(3)), 5000)
"""
RUN = """
import atexit, gc, inspect, json
gc.disable()  # numba makes so many objects that collecting them takes a third of the time
atexit.register(gc.freeze)
from roadsim.compiled import cache
was_warm = cache.is_warm()
import numpy as np
from roadsim.compiled.jit import is_off
from roadsim.sim import rules

cars = np.rec.array([(4, 1), (1, 4)], [("low", "u1"), ("high", "u1")])
plain = all(map(inspect.isfunction, (rules.less, rules.gap, rules.total)))
# Only compiled rules widen their arguments, and so can take 4 from a uint8's 1.
answer = int(rules.total(cars if plain else cars[1:]))
if not is_off():
    cache.note_warm()
print(json.dumps({
    "answer": answer,
    "plain": plain,
    "loaded": not plain and bool(rules.total.stats.cache_hits),
    "was_warm": was_warm,
    "warm": cache.is_warm(),
}))
"""
IS_WARM = "from roadsim.compiled import cache; print(int(cache.is_warm()))"
COMPILED = {"answer": 101, "plain": False, "loaded": False, "was_warm": False, "warm": True}
LOADED = COMPILED | {"loaded": True, "was_warm": True}
# Each is run as sitecustomize, and has the words that must name it.
ALTERED = {
    "numba 0.99.0: it uses the internals of": "import numba; numba.__version__ = '0.99.0'",
    "JITCodeLibrary is gone": "import numba.core.codegen as codegen; del codegen.JITCodeLibrary",
    "not widened": """
from numba.core.dispatcher import Dispatcher
class Overruling:
    def __init_subclass__(cls): cls.get_call_template = Dispatcher.get_call_template
Dispatcher.__init_subclass__ = vars(Overruling)["__init_subclass__"]
""",
}


def with_tiny_package(folder):
    tiny = folder / "roadsim" / "sim"
    tiny.mkdir(parents=True)
    shutil.copy(PACKAGE / "__init__.py", tiny.parent)
    for layer in ("base", "compiled"):
        shutil.copytree(PACKAGE / layer, tiny.parent / layer)
    (tiny / "rules.py").write_text(TINY)
    (tiny / "tuning.py").write_text("BONUS = 100")
    return folder


@pytest.fixture
def folder(tmp_path):
    return with_tiny_package(tmp_path)


@pytest.fixture(scope="module")
def first_cache(tmp_path_factory):
    first = with_tiny_package(tmp_path_factory.mktemp("first"))
    assert run(first) == COMPILED
    return first / "cache"


@pytest.fixture
def warm(folder, first_cache):
    """Another installation of the same code, with the cache that the first one filled."""
    shutil.copytree(first_cache, folder / "cache")
    return folder


def run(folder, script=RUN, **variables):
    done = start(folder, script, **variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def start(folder, script=RUN, **variables):
    variables |= {"PYTHONPATH": str(folder), "ROADSIM_CACHE": str(folder / "cache")}
    command = [sys.executable, "-B", "-c", script]
    environment = os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_compiled_code_serves_any_like_installation_until_a_file_behind_it_changes(warm):
    (warm / "roadsim" / "window.py").write_text("")
    (warm / "roadsim" / "sim" / "rules.py").touch()
    assert run(warm) == LOADED
    (warm / "roadsim" / "sim" / "tuning.py").write_text("BONUS = 200")
    assert run(warm) == COMPILED | {"answer": 201}


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse such a name")
def test_the_cache_serves_under_a_path_that_the_locale_cannot_decode(warm):
    odd = warm.rename(warm.with_name(warm.name + os.fsdecode(b"\xff")))
    assert run(odd) == LOADED


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def test_a_damaged_cache_heals(warm):
    for pattern, damage in [("*.nbi", lambda content: content[:40]), ("*.nbc", flip_a_bit)]:
        (file,) = warm.glob(f"cache/compiled/*/*/{pattern}")
        file.write_bytes(damage(file.read_bytes()))
        assert run(warm) == COMPILED
    assert run(warm) == LOADED


def test_a_cache_that_cannot_be_written_moves_to_the_temporary_folder(folder):
    (folder / "cache").write_text("a file is in the way")
    assert run(folder, TMPDIR=str(folder))["answer"] == 101
    assert run(folder, TMPDIR=str(folder))["loaded"]


def test_a_full_disk_costs_only_the_cache(folder):
    (folder / "sitecustomize.py").write_text(
        "import os\ndef full(*_): raise OSError(28, 'No space left on device')\nos.replace = full"
    )
    assert run(folder)["answer"] == 101


def test_a_folder_that_numba_cannot_make_costs_only_the_cache(folder):
    (folder / "sitecustomize.py").write_text(
        "import os\ndef full(*_, **__): raise OSError(28, 'No space left')\nos.makedirs = full"
    )
    assert run(folder)["answer"] == 101


def test_code_is_never_kept_where_it_could_go_stale(folder):
    beside_the_source = {"NUMBA_CACHE_LOCATOR_CLASSES": "InTreeCacheLocator"}
    run(folder, **beside_the_source)
    (folder / "roadsim" / "sim" / "tuning.py").write_text("BONUS = 200")
    assert run(folder, **beside_the_source)["answer"] == 201


@pytest.mark.parametrize("cause", ALTERED)
def test_another_numba_is_refused_with_the_cause_and_the_remedy(folder, cause):
    (folder / "sitecustomize.py").write_text(ALTERED[cause])
    error = start(folder).stderr.splitlines()[-1]
    assert "RoadsimError" in error and cause in error and "pip install" in error


def test_a_cache_is_not_warm_for_another_processor(warm):
    other = "import llvmlite.binding as llvm; llvm.get_host_cpu_name = lambda: 'generic'\n"
    assert not run(warm, other + IS_WARM)
    assert not run(warm, IS_WARM, NUMBA_CPU_NAME="generic")
    assert run(warm, IS_WARM)


def test_with_the_compiler_off_the_functions_stay_plain(folder):
    done = run(folder, NUMBA_DISABLE_JIT="1")
    assert (done["answer"], done["plain"], done["warm"]) == (107, True, False)


@pytest.mark.parametrize("rules", [STRAY, STRAY_PHASE], ids=["in a rule", "in a phase"])
def test_with_bounds_checks_on_a_row_outside_a_table_is_an_error(folder, rules):
    (folder / "roadsim" / "sim" / "rules.py").write_text(rules)
    assert "IndexError" in start(folder, NUMBA_BOUNDSCHECK="1").stderr


def test_compiled_code_that_nothing_has_used_for_weeks_is_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSIM_CACHE", str(tmp_path))
    ages_days = {"0" * 16: 1, "1" * 16: 30, "notes": 30}
    for name, days in ages_days.items():
        old = tmp_path / "compiled" / name
        (old / "sim").mkdir(parents=True)
        os.utime(old, (time.time() - days * 24 * 3600,) * 2)
    cache.prune_caches()
    assert {kept.name for kept in (tmp_path / "compiled").iterdir()} == {"0" * 16, "notes"}


def test_using_compiled_code_keeps_it_from_being_pruned(warm):
    (old,) = (warm / "cache" / "compiled").iterdir()
    os.utime(old, (0, 0))
    assert run(warm, RUN + "cache.prune_caches()") == LOADED
    assert run(warm, IS_WARM) and list(old.glob("*/*.nbc"))
