import os
from pathlib import Path

import pytest

from roadsim.compiled.sources import Sources, layers_behind

PACKAGE = Path(__file__).parents[2] / "roadsim"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("module", "edited", "is_noticed"),
    [
        ("roadsim.sim.drive", "sim/physics/motion.py", True),
        ("roadsim.sim.drive", "city/grid.py", True),
        ("roadsim.network.routes", "compiled/tables.py", True),
        ("roadsim.sim.drive", "ui/window.py", False),
        ("roadsim.runtime.trace", "sim/clock.py", True),
        ("roadsim.mapfile.osm.laying.corridor", "mapfile/osm/graph.py", True),
        ("roadsim.rl", "rl.py", True),
    ],
)
def test_an_edit_is_noticed_by_what_may_rest_on_it(tmp_path, module, edited, is_noticed):
    def digest(content):
        write(tmp_path / edited, content)
        os.utime(tmp_path / edited, (0, 0))  # as some installers leave every file
        return Sources(tmp_path).digest(layers_behind(module))

    assert (digest(b"STEP = 1") != digest(b"STEP = 2")) == is_noticed


def test_a_digest_follows_the_text_and_not_where_or_when_it_was_installed(tmp_path):
    def digest(place, text):
        write(tmp_path / place / "sim" / "clock.py", text)
        return Sources(tmp_path / place).digest((".",))

    assert digest("a", b"STEP = 1\n") == digest("b", b"STEP = 1\r\n") != digest("c", b"STEP = 2\n")


def test_a_file_that_cannot_be_read_is_passed_over(tmp_path):
    before = Sources(tmp_path).digest((".",))
    (tmp_path / "folder.py").mkdir()
    assert Sources(tmp_path).digest((".",)) == before
