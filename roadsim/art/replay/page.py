"""The player as HTML: a page of its own, or a part of another."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib import resources

from markupsafe import Markup

from roadsim.art.replay.reel import Reel
from roadsim.art.templates import templates_in
from roadsim.art.tiles.tileset import BUNDLED_TILE_PX
from roadsim.base.version import VERSION
from roadsim.city.grid import TILE_M


def page_bytes(name: str, reel: Reel, zoom: float | None) -> bytes:
    """With no `zoom`, it opens on all that the reel shows."""
    page = _rendered("page.html", name=name, player=player({"": reel}, zoom))
    return page.encode(errors="replace")


def player(reels: Mapping[str, Reel], zoom: float | None = None) -> Markup:
    """By their captions. They play side by side and in step, with one camera.

    The page that holds this needs `content_policy`.
    """
    px_per_m = zoom * BUNDLED_TILE_PX / TILE_M if zoom else ""
    return Markup(_rendered("player.html", reels=reels, px_per_m=px_per_m, script=_script()))


def content_policy() -> str:
    """It lets a page fetch nothing, and run no script but the player."""
    digest = base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    inert = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return f"{inert}; script-src 'sha256-{digest}'"


@cache
def _script() -> Markup:
    return Markup(resources.files(__package__).joinpath("player.js").read_text("utf-8"))


def _rendered(template: str, **values: object) -> str:
    pages = templates_in("roadsim.art.replay")
    return pages.get_template(template).render(values, policy=content_policy(), version=VERSION)
