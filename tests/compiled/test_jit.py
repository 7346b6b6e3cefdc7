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
RUN = """
import inspect, json, sys
from roadsim.compiled import cache
was_warm = cache.is_warm()
import numpy as np
from roadsim import jit
from roadsim.tiny import rules

cars = np.rec.array([(4, 1), (1, 4)], [("low", "u1"), ("high", "u1")])
plain = all(map(inspect.isfunction, (rules.less, rules.gap, rules.total)))
# Only compiled rules widen their arguments, and so can take 4 from a uint8's 1.
answer = int(rules.total(cars if plain else cars[1:]))
jit.note_warm()
print(json.dumps({
    "answer": answer,
    "plain": plain,
    "shortcuts": "roadsim.compiled.linking" in sys.modules,
    "loaded": not plain and bool(rules.total.stats.cache_hits),
    "was_warm": was_warm,
    "warm": cache.is_warm(),
}))
"""
# Each is run as sitecustomize, so that every process meets the same numba.
ALTERED = {
    "a class is gone": "import numba.core.codegen as codegen; del codegen.JITCodeLibrary\n",
    "a flag is gone": """
import numba.core.cpu as cpu
del cpu.CPUTargetOptions.__base__.no_cfunc_wrapper
""",
    "a method is no longer called": """
from numba.core.dispatcher import Dispatcher
usual = Dispatcher.get_call_template
Dispatcher.get_call_template = property(lambda self: usual.__get__(self), lambda self, new: None)
""",
    "linked code crashes": """
import os
from numba.core.codegen import JITCodeLibrary
usual = JITCodeLibrary._finalize_specific
JITCodeLibrary._finalize_specific = (
    lambda self: usual(self) if type(self) is JITCodeLibrary else os._exit(9)
)
""",
}


@pytest.fixture
def folder(tmp_path):
    tiny = tmp_path / "roadsim" / "tiny"
    tiny.mkdir(parents=True)
    shutil.copy(PACKAGE / "__init__.py", tiny.parent)
    for layer in ("base", "compiled"):
        shutil.copytree(PACKAGE / layer, tiny.parent / layer)
    (tiny / "rules.py").write_text(TINY)
    (tiny / "tuning.py").write_text("BONUS = 100")
    return tmp_path


def run(folder, **variables):
    variables |= {"PYTHONPATH": str(folder), "ROADSIM_CACHE": str(folder / "cache")}
    command = [sys.executable, "-B", "-c", RUN]
    return json.loads(subprocess.check_output(command, cwd=folder, env=os.environ | variables))


def test_compiled_code_is_kept_until_a_file_behind_it_changes(folder):
    first = run(folder)
    assert (first["answer"], first["loaded"], first["warm"]) == (101, False, True)
    assert first["shortcuts"], "this numba compiles the slow way: mend linking.py"
    # A warm start has no time for a second process.
    (folder / "sitecustomize.py").write_text("import subprocess; subprocess.Popen.wait = None")
    assert run(folder) == first | {"loaded": True, "was_warm": True}
    (folder / "roadsim" / "tiny" / "tuning.py").write_text("BONUS = 200")
    assert run(folder) == first | {"answer": 201, "was_warm": True}


def flip_a_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


def test_a_damaged_cache_heals(folder):
    first = run(folder)
    for pattern, damage in [("*.nbi", lambda content: content[:40]), ("*.nbc", flip_a_bit)]:
        (file,) = folder.glob(f"cache/compiled/*/*/{pattern}")
        file.write_bytes(damage(file.read_bytes()))
        assert run(folder) | {"was_warm": False} == first
    assert run(folder)["loaded"]


def test_a_cache_that_cannot_be_written_moves_to_the_temporary_folder(folder):
    (folder / "cache").write_text("a file is in the way")
    assert run(folder, TMPDIR=str(folder))["answer"] == 101
    assert run(folder, TMPDIR=str(folder))["loaded"]


def test_a_full_disk_costs_only_the_cache(folder):
    (folder / "sitecustomize.py").write_text(
        "import os\ndef full(*_): raise OSError(28, 'No space left on device')\nos.replace = full"
    )
    assert run(folder)["answer"] == 101


@pytest.mark.parametrize("change", ALTERED)
def test_other_internals_in_numba_cost_only_the_shortcuts(folder, change):
    (folder / "sitecustomize.py").write_text(ALTERED[change])
    done = run(folder)
    assert (done["answer"], done["plain"], done["shortcuts"]) == (101, False, False)
    assert run(folder) == done | {"loaded": True, "was_warm": True}


def test_a_trial_of_the_shortcuts_that_is_killed_slows_only_that_run(folder):
    killer = folder / "sitecustomize.py"
    killer.write_text("import os, sys\nif 'try_out' in sys.orig_argv[-1]: os.kill(os.getpid(), 9)")
    killed = run(folder)
    assert (killed["answer"], killed["shortcuts"]) == (101, False)
    killer.unlink()
    later = run(folder)
    assert (later["answer"], later["shortcuts"], later["loaded"]) == (101, True, False)


def test_a_cache_is_not_warm_for_another_processor(folder):
    run(folder)
    other = folder / "sitecustomize.py"
    other.write_text("import llvmlite.binding as llvm; llvm.get_host_cpu_name = lambda: 'generic'")
    assert not run(folder)["was_warm"]
    other.unlink()
    assert not run(folder, NUMBA_CPU_NAME="generic")["was_warm"]
    assert run(folder)["was_warm"]


def test_with_the_compiler_off_the_functions_stay_plain(folder):
    done = run(folder, NUMBA_DISABLE_JIT="1")
    assert (done["answer"], done["plain"], done["warm"]) == (107, True, False)


def test_compiled_code_that_nothing_has_used_for_weeks_is_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSIM_CACHE", str(tmp_path))
    ages_days = {"0" * 16: 1, "1" * 16: 30, "notes": 30}
    for name, days in ages_days.items():
        old = tmp_path / "compiled" / name
        (old / "sim").mkdir(parents=True)
        os.utime(old, (time.time() - days * 24 * 3600,) * 2)
    cache.prune_caches()
    assert {kept.name for kept in (tmp_path / "compiled").iterdir()} == {"0" * 16, "notes"}


def test_using_compiled_code_keeps_it_from_being_pruned(folder):
    run(folder)
    for old in (folder / "cache" / "compiled").iterdir():
        os.utime(old, (0, 0))
    (folder / "sitecustomize.py").write_text(
        "import atexit; from roadsim.compiled.cache import *; atexit.register(prune_caches)"
    )
    assert run(folder)["loaded"] and run(folder)["loaded"]
