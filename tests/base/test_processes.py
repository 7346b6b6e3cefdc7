"""No child outlives the program that started it, and none is started for a core that it lacks."""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses signals and named pipes")

PATIENCE_S = 300  # it may have to compile first
# In place of a child's work. The pipe `life` stays open for as long as any such child lives.
ENDLESS = """
import os, time

def work(*_):
    os.write(os.open("life", os.O_WRONLY), b"%9d" % os.getpid())
    time.sleep(3600)
"""
COMPARE = """
import multiprocessing, signal, endless, roadsim
from roadsim.experiments import running

running._run = endless.work
if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method({!r})
    roadsim.compare("cross-stop", "cross-lights", processes=2)
"""
WORKER = """
import endless
from roadsim.runtime.live.worker import Worker

Worker().call(endless.work)
"""
COMPILERS = """
from roadsim.sim import compiling

compiling._COMMAND, compiling.is_warm = "import endless; endless.work()", lambda: False
compiling.usable_cores = lambda: 2
compiling.fill_cache()
"""


@pytest.mark.parametrize(
    ("script", "children", "ending"),
    [
        pytest.param(COMPARE.format("fork"), 2, "SIGTERM", id="compare"),
        pytest.param(COMPARE.format("fork"), 2, "SIGINT", id="compare, interrupted"),
        pytest.param(COMPARE.format("spawn"), 2, "SIGKILL", id="compare, as on macOS"),
        pytest.param(WORKER, 1, "SIGKILL", id="the window's worker"),
        pytest.param(COMPILERS, 2, "SIGKILL", id="compilers"),
    ],
)
def test_busy_children_end_with_their_parent(tmp_path, script, children, ending):
    (tmp_path / "endless.py").write_text(ENDLESS)
    (tmp_path / "parent.py").write_text(script)
    os.mkfifo(tmp_path / "life")
    life = os.open(tmp_path / "life", os.O_RDONLY | os.O_NONBLOCK)

    def hear():
        assert select.select([life], [], [], PATIENCE_S)[0]
        return os.read(life, 9)

    cache = {"ROADSIM_CACHE": str(tmp_path)} if script == COMPILERS else {}  # which they lock
    command, environment = [sys.executable, "parent.py"], os.environ | cache
    with subprocess.Popen(command, cwd=tmp_path, env=environment, process_group=0) as parent:
        try:
            assert len({int(hear()) for _ in range(children)}) == children
            parent.send_signal(getattr(signal, ending))
            assert hear() == b""
            assert parent.wait(PATIENCE_S)
        finally:
            os.close(life)
            with suppress(OSError):
                os.killpg(parent.pid, signal.SIGKILL)


ON_ONE_CORE = """
import os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.cpu_count, forks = lambda: 64, []
os.register_at_fork(before=lambda: forks.append(1))
import roadsim
from roadsim.compiled.threads import ThreadPool

roadsim.compare("cross-stop", "cross-lights", seeds=2, seconds=30)
print(ThreadPool.threads, len(forks))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="sets its affinity")
def test_a_job_that_is_given_one_core_starts_no_more_threads_or_processes():
    environment = {name: text for name, text in os.environ.items() if name != "NUMBA_NUM_THREADS"}
    printed = subprocess.check_output([sys.executable, "-c", ON_ONE_CORE], env=environment)
    assert printed.split() == [b"1", b"0"]
