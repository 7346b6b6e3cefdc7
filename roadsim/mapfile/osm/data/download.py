"""Finds a place with Nominatim and fetches its data from Overpass, by those services' rules.

Both are run by volunteers. So we say who we are, ask one thing at a time and at most once a
second, wait when told to, and keep each answer.
"""

from __future__ import annotations

import hashlib
import http.client
import os
import re
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import sleep, time
from typing import Final

import msgspec
from filelock import FileLock

from roadsim.base.assets import user_cache_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import quoted
from roadsim.base.version import VERSION
from roadsim.mapfile.osm import Progress
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.extract import SPOT_KEYS

USER_AGENT: Final = f"roadsim/{VERSION} (a traffic simulation; its user is importing one town)"
PLACE_ACROSS_M: Final = (1000, 3000)  # the least and the most that is taken of a place
KEPT_S: Final = 30 * 24 * 3600
PAUSE_S: Final = 1.0  # between requests
WAITS_S: Final = (30, 60, 120)  # after each refusal by a busy server
LONGEST_WAIT_S: Final = 600
QUERY_S: Final = 180

_BUSY = (429, 503, 504)
_SHAPE_KEYS = (
    "highway",
    "building",
    "landuse",
    "natural",
    "leisure",
    "waterway",
    "amenity",
    "place",
)
_WANTED = [
    *(f"node[{key}];" for key in SPOT_KEYS),
    *(f"way[{key}];" for key in (*_SHAPE_KEYS, "railway", "man_made")),
    *(f"relation[type=multipolygon][{key}];" for key in _SHAPE_KEYS),
]


@dataclass(frozen=True)
class Service:
    name: str
    address: str
    limit_bytes: int  # of an answer

    @classmethod
    def at(cls, name: str, usual: str, limit_bytes: int) -> Service:
        return cls(name, os.environ.get(f"ROADSIM_{name.upper()}") or usual, limit_bytes)

    def fault(self, what: str, remedy: str = "Try again later") -> RoadsimError:
        other = f"set ROADSIM_{self.name.upper()} to another address"
        return RoadsimError(f"{self.name} at {self.address} {what}. {remedy}, or {other}.")


class _Found(msgspec.Struct):
    display_name: str
    lat: float
    lon: float
    boundingbox: tuple[float, float, float, float]  # south, north, west, east


def find_place(name: str, progress: Progress) -> tuple[str, Box]:
    """Its full name, and a box round its middle."""
    service = Service.at("Nominatim", "https://nominatim.openstreetmap.org/search", 1_000_000)
    query = {"q": " ".join(name.split()), "format": "jsonv2", "limit": "1"}

    def first_of(answer: bytes) -> _Found:
        try:
            return msgspec.json.decode(answer, type=list[_Found], strict=False)[0]
        except msgspec.DecodeError:
            raise service.fault("did not answer with a list of places") from None
        except IndexError:
            advice = 'Check the spelling, or add its country, as in "Kotka, Finland".'
            raise RoadsimError(f"no place is called {quoted(name)}. {advice}") from None

    found = first_of(_fetched(service, query, ".json", first_of, progress).read_bytes())
    south, north, west, east = found.boundingbox
    least_m, most_m = PLACE_ACROSS_M
    across_m = min(max(*Box(west, south, east, north).size_m, least_m), most_m)
    box = Box.around(complex(found.lon, found.lat), across_m)
    # As it is shown, so that the same --box finds the same download.
    return found.display_name, Box.parse(str(box))


def download(box: Box, progress: Progress) -> Path:
    """A file with all that an import needs of the box."""
    service = Service.at("Overpass", "https://overpass-api.de/api/interpreter", 500_000_000)

    def require_whole(answer: bytes) -> None:
        # A query that fails half way has been answered with 200 already, and ends in a remark.
        if remark := re.search(rb"<remark>\s*(runtime error.*?)\s*</remark>", answer, re.DOTALL):
            said = quoted(remark[1].decode(errors="replace"), 200)
            raise service.fault(f"gave up: {said}", "Try a smaller box or a quieter hour")
        if not answer.rstrip().endswith(b"</osm>"):
            raise service.fault("did not answer with whole OpenStreetMap data")

    bbox = ",".join(f"{side:.6f}" for side in (box.south, box.west, box.north, box.east))
    # The > adds the ways and nodes that those are made of.
    query = f"[out:xml][timeout:{QUERY_S}][bbox:{bbox}];({''.join(_WANTED)});(._;>;);out body;"
    return _fetched(service, {"data": query}, ".osm", require_whole, progress)


def _fetched(
    service: Service,
    query: dict[str, str],
    suffix: str,
    check: Callable[[bytes], object],
    progress: Progress,
) -> Path:
    """The file that holds the answer. One that fails the check is not kept."""
    url = f"{service.address}?{urllib.parse.urlencode(query, errors='replace')}"
    folder = user_cache_folder() / "osm"
    kept = folder / (hashlib.sha256(url.encode(errors="replace")).hexdigest()[:24] + suffix)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "turn.lock"):
            for old in (each for each in folder.glob(f"*{suffix}") if _age_s(each) > KEPT_S):
                old.unlink()
            if not kept.exists():
                check(answer := _ask_patiently(service, url, folder / "asked", progress))
                write_bytes(kept, answer)
    except OSError as error:
        message = f"cannot keep downloads here: {error.strerror}. Set ROADSIM_CACHE to a folder."
        raise RoadsimError(message, folder) from None
    return kept


def _ask_patiently(service: Service, url: str, last_asked: Path, progress: Progress) -> bytes:
    waits_s = list(WAITS_S)
    while True:
        with suppress(FileNotFoundError):
            sleep(min(max(PAUSE_S - _age_s(last_asked), 0), PAUSE_S))
        progress(f"Asking {service.name}")
        try:
            return _ask(service, url, progress)
        except urllib.error.HTTPError as refusal:
            refusal.close()
            if refusal.code not in _BUSY:
                raise service.fault(f"refused, with status {refusal.code}") from None
            told = refusal.headers.get("Retry-After", "")
            wait_s = max(waits_s.pop(0), int(told) if told.isdecimal() else 0) if waits_s else None
            if wait_s is None or wait_s > LONGEST_WAIT_S:
                raise service.fault(f"is too busy (status {refusal.code})") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise service.fault(f"cannot be reached ({cause})", "Check the connection") from None
        finally:
            last_asked.touch()
        progress(f"{service.name} is busy. Waiting {wait_s} s")
        sleep(wait_s)


def _ask(service: Service, url: str, progress: Progress) -> bytes:
    request = urllib.request.Request(url, headers={"User-Agent": USER_AGENT})
    answer = bytearray()
    with urllib.request.urlopen(request, timeout=QUERY_S + 60) as reply:
        while part := reply.read(1_000_000):
            answer += part
            progress(f"Downloading: {len(answer) / 1e6:.0f} MB")
            if len(answer) > service.limit_bytes:
                limit = f"sent more than the limit of {service.limit_bytes:,} bytes"
                raise service.fault(limit, "Take a smaller area")
    return bytes(answer)


def _age_s(path: Path) -> float:
    return time() - path.stat().st_mtime
