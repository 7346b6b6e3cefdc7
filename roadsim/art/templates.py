"""The one way in which pages are filled in, so that users' text stays text in all of them."""

from __future__ import annotations

import jinja2


def templates_in(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
