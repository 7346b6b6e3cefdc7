import inspect
import re
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.compiled import internals

ROOT = Path(__file__).parents[2]
USES = [(path, name) for path, names in internals.USED.items() for name in names.split()]


@pytest.mark.parametrize(("path", "name"), USES)
def test_each_internal_that_is_renamed_is_reported(monkeypatch, path, name):
    real = internals.internal
    holder = inspect.unwrap(real(path))

    def renamed(words):
        return tuple("other" if word == name else word for word in words)

    if code := getattr(holder, "__code__", None):
        parts = {
            part: renamed(getattr(code, part)) for part in ("co_varnames", "co_names", "co_consts")
        }
        altered = SimpleNamespace(__code__=code.replace(**parts))
    else:
        altered = SimpleNamespace(**dict.fromkeys(renamed(dir(holder))))
    monkeypatch.setattr(internals, "internal", lambda at: altered if at == path else real(at))
    with pytest.raises(RoadsimError, match=f"{path} no longer has {name}.*pip install"):
        internals.check()


def test_another_patch_of_the_same_version_is_accepted(monkeypatch):
    monkeypatch.setattr(numba, "__version__", f"{internals.TESTED}9")
    internals.check()


def test_pip_installs_only_the_version_that_is_accepted():
    major, minor, _ = map(int, internals.TESTED.split("."))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"numba>={major}.{minor},<{major}.{minor + 1}" in project["dependencies"]


def test_no_module_goes_round_the_checks():
    checked = {path.partition(".__init__")[0] for path in internals.USED}
    for path in set(ROOT.glob("roadsim/**/*.py")) - {Path(internals.__file__)}:
        text = path.read_text("utf-8")
        assert "numba.core" not in text, path
        for used in re.findall(r'\binternal\("(.+?)"\)', text):
            assert any(each.startswith(used) for each in checked), used
