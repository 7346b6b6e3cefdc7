"""Finds a place with Nominatim and fetches its data from Overpass, by those services' rules.

Both are run by volunteers. So we say who we are, ask one thing at a time and at most once a
second, wait when told to, and keep each answer.
"""

from __future__ import annotations

import gzip
import hashlib
import html
import http.client
import os
import re
import ssl
import urllib.error
import urllib.parse
import urllib.request
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import sleep, time
from typing import Final, NamedTuple

import certifi
import msgspec
from filelock import FileLock

from roadsim.base.assets import user_cache_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import printable, quoted
from roadsim.base.version import VERSION
from roadsim.mapfile.osm import Progress
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.query import QUERY_S, query_for

USER_AGENT: Final = f"roadsim/{VERSION} (a traffic simulation; its user is importing one town)"
PLACE_ACROSS_M: Final = (1000, 3000)  # the least and the most that is taken of a place
KEPT_S: Final = 30 * 24 * 3600
PAUSE_S: Final = 1.0  # between requests
WAITS_S: Final = (30, 60, 120)  # after each refusal by a busy server
LONGEST_WAIT_S: Final = 600
MATCHES: Final = 5

_BUSY = (429, 502, 503, 504)
_REFUSALS = {
    403: "has blocked this program or this network",
    406: "does not accept this program's requests",
}
# Overpass says why it cannot begin in a web page, whose status may well be 200.
_PAGE_ERROR = re.compile(rb">Error</strong>:\s*(.*?)\s*</p>", re.DOTALL)
_PASSING_ERROR = re.compile(r"::(rate_limited|timeout)")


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


class Match(NamedTuple):
    name: str  # in full
    kind: str  # such as "town", "county" or "restaurant"
    box: Box  # round its middle

    def __str__(self) -> str:
        return f"{self.name} ({self.kind})" if self.kind else self.name


class _Found(msgspec.Struct):
    display_name: str
    lat: float
    lon: float
    boundingbox: tuple[float, float, float, float]  # south, north, west, east
    type: str = ""
    addresstype: str = ""  # which tells a town's boundary from a county's

    @property
    def match(self) -> Match:
        south, north, west, east = self.boundingbox
        least_m, most_m = PLACE_ACROSS_M
        across_m = min(max(*Box(west, south, east, north).size_m, least_m), most_m)
        box = Box.around(complex(self.lon, self.lat), across_m)
        kind = self.addresstype if self.type == "administrative" else self.type
        # As it is shown, so that the same --box finds the same download.
        shown = Box(*map(float, str(box).split(",")))
        return Match(printable(self.display_name), kind.replace("_", " "), shown)


class _Reply(NamedTuple):
    status: int
    body: bytes
    wait_s: int  # that it asks for


def find_place(name: str, progress: Progress) -> list[Match]:
    """The best first."""
    service = Service.at("Nominatim", "https://nominatim.openstreetmap.org/search", 1_000_000)
    query = {"q": " ".join(name.split()), "format": "jsonv2", "limit": str(MATCHES)}

    def matches_in(answer: bytes) -> list[Match]:
        try:
            found = msgspec.json.decode(answer, type=list[_Found], strict=False)
        except msgspec.DecodeError:
            raise service.fault("did not answer with a list of places") from None
        if not found:
            advice = "Try its local name or a place near it, or give its --box."
            raise RoadsimError(f"no place is called {quoted(name)} in Nominatim. {advice}")
        return [each.match for each in found[:MATCHES]]

    return matches_in(_fetched(service, query, ".json", matches_in, progress).read_bytes())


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

    return _fetched(service, {"data": query_for(box)}, ".osm", require_whole, progress)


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
            reply = _ask(service, url, progress)
        finally:
            last_asked.touch()
        if not (delay := _delay_in(service, reply)):
            return reply.body
        if not waits_s or (wait_s := max(waits_s.pop(0), reply.wait_s)) > LONGEST_WAIT_S:
            raise service.fault(delay)
        progress(f"{service.name} {delay}. Waiting {wait_s} s")
        sleep(wait_s)


def _delay_in(service: Service, reply: _Reply) -> str:
    """Why to ask again later, if at all. A refusal that waiting cannot mend is raised."""
    found = _PAGE_ERROR.search(reply.body, 0, 10_000)
    said = html.unescape(found[1].decode(errors="replace")) if found else ""
    if "::duplicate_query" in said:
        return "is still at work on the same request, from an earlier try"
    if reply.status in _BUSY or _PASSING_ERROR.search(said):
        return f"is too busy (status {reply.status})" if reply.status != 200 else "is too busy"
    if why := _REFUSALS.get(reply.status):
        remedy = "Waiting will not help. Import a file that you export from openstreetmap.org"
        raise service.fault(f"{why} (status {reply.status})", remedy)
    if said:
        raise service.fault(f"failed: {quoted(said, 200)}")
    if reply.status != 200:
        raise service.fault(f"refused, with status {reply.status}")
    return ""


def _ask(service: Service, url: str, progress: Progress) -> _Reply:
    headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip"}
    try:
        request = urllib.request.Request(url, headers=headers)
        reply = urllib.request.urlopen(request, timeout=QUERY_S + 60, context=trust())
    except urllib.error.HTTPError as refusal:
        reply = refusal
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        is_untrusted = isinstance(cause, ssl.SSLCertVerificationError)
        remedy = "Name its issuer's in SSL_CERT_FILE" if is_untrusted else "Check the connection"
        what = "has a certificate that is not trusted" if is_untrusted else "cannot be reached"
        raise service.fault(f"{what} ({cause})", remedy) from None
    body, told = bytearray(), reply.headers.get("Retry-After", "")
    is_packed = reply.headers.get("Content-Encoding") == "gzip"
    try:
        with reply, gzip.open(reply) if is_packed else reply as unpacked:
            while part := unpacked.read(1_000_000):
                body += part
                progress(f"Downloading: {len(body) / 1e6:.0f} MB")
                if len(body) > service.limit_bytes:
                    limit = f"sent more than the limit of {service.limit_bytes:,} bytes"
                    raise service.fault(limit, "Take a smaller area")
    except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
        raise service.fault(f"broke off its answer ({error})") from None
    return _Reply(reply.status, bytes(body), int(told) if told.isdecimal() else 0)


@cache
def trust() -> ssl.SSLContext:
    """The system's root certificates and certifi's, since python.org's on macOS sees none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _age_s(path: Path) -> float:
    return time() - path.stat().st_mtime
