"""Writes the missing fixtures for the present formats: python -m tools.make_fixtures

A fixture stands for the files that users hold. One that exists is never remade.
"""

from pathlib import Path

from roadsim.runtime.live.recorder import Recorder
from roadsim.runtime.storage import recording, save_formats
from roadsim.runtime.storage.orders_file import parse_orders
from tests.games.towns import BUS_TOWN, new_shift

FIXTURES = Path(__file__).parents[1] / "tests" / "runtime" / "storage" / "fixtures"


def main():
    game = new_shift(BUS_TOWN, cars=6, walks=900, auto=True, shift_s=300)
    game.schedule(parse_orders("1 goto 1 1,4\n1 then 1 50,4\n250 stop 1"))
    recorder = Recorder(FIXTURES / f"format-{recording.FORMAT}.recording")
    if not recorder.path.exists():
        recorder.follow(game)
    game.step(3008)
    recorder.close()
    if not (save := FIXTURES / f"format-{save_formats.FORMAT}.save").exists():
        game.save(save)


if __name__ == "__main__":
    main()
