"""A private X display on Linux, so that window tests run anywhere and disturb nobody."""

import atexit
import os
import shutil
import subprocess
import sys
from functools import cache


def start_xvfb(*options):
    """Returns the server's process and its display's name."""
    if not shutil.which("Xvfb"):
        raise RuntimeError("Window tests need Xvfb and Mesa. `./dev test` installs or names them.")
    screen = ("-screen", "0", "1920x1200x24")
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    with server.stdout:
        number = server.stdout.readline().strip()
    if not number:
        raise RuntimeError(f"Xvfb did not start (exit {server.wait()}).")
    return server, f":{number}"


@cache
def use_private_display():
    if sys.platform == "linux":
        server, os.environ["DISPLAY"] = start_xvfb()
        atexit.register(server.terminate)
