"""Starting another Python that finds the same modules as this one."""

from __future__ import annotations

import os
import sys


def python_command(code: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-c", code, *arguments]


def python_environment() -> dict[str, str]:
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
