"""Fuzzes readers for longer than the test suite does: python -m tools.fuzz [READER ...]"""

import argparse
import faulthandler
import os
import tempfile
import time
from pathlib import Path

from tools.fuzz.attempts import attempts
from tools.fuzz.readers import READERS

HANG_S = 60


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz")
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    parser.add_argument("--seconds", type=float, default=120, help="for each reader")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = "1"  # in time: no reader has imported numba yet
    for name in flags.readers or READERS:
        fuzz(name, flags.seconds, flags.seed)


def fuzz(name, seconds, seed):
    file = Path(tempfile.mkdtemp(prefix="roadsim-fuzz-"), name)
    tried = accepted = slowest_s = 0
    deadline = None
    print(f"{name}: after a fault or a hang, {file} holds its cause", flush=True)
    for attempt in attempts(READERS[name], file, seed):
        # Compiled code cannot be interrupted, so a hang ends the whole process.
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        deadline = deadline or time.monotonic() + seconds
        tried, accepted = tried + 1, accepted + attempt.accepted
        slowest_s = max(slowest_s, attempt.cpu_s)
        if time.monotonic() > deadline:
            break
    faulthandler.cancel_dump_traceback_later()
    file.unlink()
    file.parent.rmdir()
    figures = f"{tried:,} files, {accepted:,} accepted, slowest {slowest_s:.2f} s{peak_memory()}"
    print(f"{name}: {figures}", flush=True)


def peak_memory():
    status = Path("/proc/self/status")
    if not status.exists():
        return ""
    kilobytes = int(status.read_text().partition("VmHWM:")[2].split()[0])
    return f", peak memory {kilobytes // 1024} MB"


if __name__ == "__main__":
    main()
