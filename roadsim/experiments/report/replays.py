"""The first seed's busiest minute on both maps, round one place, for the report to play."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.art.picture import Area
from roadsim.art.replay.page import player
from roadsim.art.replay.reel import Reel
from roadsim.art.tiles.tileset import tileset_for
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.trial import trials_of
from roadsim.games.setup import Setup
from roadsim.runtime.game import Game
from roadsim.sim.clock import STEPS_PER_S

LENGTH_S: Final = 60
AREA_TILES: Final = 15, 11  # half a page wide, cars can still be told apart
_BUSY: Final = 0.9  # of the most trips and walks that are ever under way


class Replays(NamedTuple):
    tile: Tile
    from_s: int
    player: str  # HTML


def replays_round(tile: Tile, findings: Findings) -> Replays | None:
    """The tile is one of AFTER's. None if even so little is too much for a page."""
    experiment, trials = findings.experiment, trials_of(findings.experiment)
    seconds = min(LENGTH_S, experiment.seconds)
    from_s = max(0, _busy_s(findings) - round(seconds / 2))
    area, reels = _area_round(tile, experiment.after), {}
    for caption, is_after in (("Before", False), ("After", True)):
        offset = (0, 0) if is_after else experiment.offset
        game = Game(trials.begun(experiment.seed, is_after), Setup(), None)
        tileset = tileset_for(city := game.city)
        try:
            reels[caption] = Reel(city, tileset, _part_on(city, area, offset), "day", offset)
            game.step(from_s * STEPS_PER_S)
            reels[caption].record(game, 0, seconds)
        except RoadsimError:
            return None
    return Replays(tile, from_s, player(reels))


def _busy_s(findings: Findings) -> int:
    """When the traffic has built up. The earlier it is, the less has to be run again."""
    before, after = findings.before[0], findings.after[0]
    logs = before.trips, before.walks, after.trips, after.walks
    times_s = np.arange(findings.experiment.seconds)
    due, ended = (
        np.searchsorted(np.sort(np.concatenate([log[field] for log in logs])), times_s)
        for field in ("due_s", "end_s")
    )
    return int(np.argmax(due - ended >= _BUSY * (due - ended).max()))


def _area_round(tile: Tile, city: City) -> Area:
    width, height = min(AREA_TILES[0], city.width), min(AREA_TILES[1], city.height)
    x = min(max(tile[0] - width // 2, 0), city.width - width)
    y = min(max(tile[1] - height // 2, 0), city.height - height)
    return x, y, width, height


def _part_on(city: City, area: Area, offset: Tile) -> Area:
    """What a map has of one of AFTER's areas. If that is nothing, its nearest tile."""
    x, y, width, height = area[0] - offset[0], area[1] - offset[1], *area[2:]
    left, top = min(max(x, 0), city.width - 1), min(max(y, 0), city.height - 1)
    return left, top, max(1, x + width - left), max(1, y + height - top)
