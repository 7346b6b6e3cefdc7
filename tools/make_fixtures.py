"""Writes the missing fixtures for the present formats: python -m tools.make_fixtures

A fixture stands for the files that users hold. One that exists is never remade.
"""

from pathlib import Path

from roadsim.runtime.storage import recording, save_formats
from roadsim.runtime.storage.orders_file import parse_orders
from tests.games.towns import new_shift

FIXTURES = Path(__file__).parents[1] / "tests" / "runtime" / "storage" / "fixtures"


def main():
    game = new_shift(auto=True, shift_s=120)
    game.schedule(parse_orders("1 goto 1 1,8\n1 then 1 17,8\n30 nuke 9\n45 stop 1"))
    recorder = recording.Recorder(FIXTURES / f"format-{recording.FORMAT}.recording")
    if not recorder.path.exists():
        recorder.follow(game)
    game.step(608)
    recorder.close()
    if not (save := FIXTURES / f"format-{save_formats.FORMAT}.save").exists():
        game.save(save)


if __name__ == "__main__":
    main()
