import re
from pathlib import Path

import roadsim
from roadsim.sim.state import kinds

PACKAGE = Path(roadsim.__file__).parent


def test_only_the_maneuvers_and_their_table_name_a_maneuver():
    naming = [
        str(path.relative_to(PACKAGE))
        for path in PACKAGE.rglob("*.py")
        if path.parent != PACKAGE / "sim" / "maneuvers"
        and path != Path(kinds.__file__)
        and re.search(r"\bManeuver\.[A-Z]", path.read_text(encoding="utf-8"))
    ]
    assert not naming, "read a trait, or call a function of the maneuver's module"
