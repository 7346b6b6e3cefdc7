"""How loud the city's sounds are from where the player is looking, and how a nuke shakes that."""

from __future__ import annotations

import math

from roadsim.runtime.live.runner import Update
from roadsim.sim.events import EventKind
from roadsim.ui.city.dispatch.looks import tone_of
from roadsim.ui.city.state.roster import Roster
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.sound import Sounds


def siren_loudness(camera: Camera, roster: Roster) -> float:
    sounding = (unit.car for unit in roster.living if unit.car.responding)
    return max((_loudness(camera, car.x, car.y) for car in sounding), default=0.0)


def play_news(sounds: Sounds, camera: Camera, update: Update) -> None:
    def loudest(kind: EventKind) -> float:
        events = (event for event in update.events if event.kind == kind)
        return max((_loudness(camera, event.x, event.y) for event in events), default=0.0)

    if nuke := loudest(EventKind.NUKED):
        sounds.play("nuke", nuke)
        camera.shake(nuke)
    else:
        sounds.explosion(loudest(EventKind.EXPLOSION))
    for name in {tone_of(news).sound for news in update.news}:
        sounds.play(name)


def _loudness(camera: Camera, x_m: float, y_m: float) -> float:
    """Full in the middle of a close view, and nothing from well beyond its edge."""
    view = camera.viewport
    off_center = math.dist(camera.to_screen(x_m, y_m), view.center) / math.hypot(view.w, view.h)
    return max(0.0, 1 - off_center) * min(1.0, math.sqrt(camera.zoom))
