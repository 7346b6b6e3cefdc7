"""Downloads, from a mock of Nominatim and Overpass on this machine that follows their manuals."""

import gzip
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from roadsim.mapfile.osm.data import download
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.query import query_for
from roadsim.mapfile.osm.ground import land, water
from roadsim.mapfile.reader import load_city
from tests.cli.runner import roadsim
from tests.mapfile.osm.sketch import Sketch, box, degrees

BOX = box(-50 - 50j, 200 + 200j)
DATA = Sketch().grid(1).xml()
MIDDLE = degrees(60 + 60j)
PLACE = {
    "display_name": "Kerbourg, Bretagne\x1b[2J",
    "lat": str(MIDDLE.imag),
    "lon": str(MIDDLE.real),
    "boundingbox": [str(side) for side in (BOX.south, BOX.north, BOX.west, BOX.east)],
}
TIMED_OUT = '<remark> runtime error: Query timed out in "query" at line 1. </remark>\n</osm>'
BUSY = "Dispatcher_Client::request_read_and_idx::"


def page(error):
    error = f'<strong style="color:#FF0000">Error</strong>: runtime error: {error} '
    return f'<?xml version="1.0"?>\n<html><body>\n<p>{error}</p>\n</body></html>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        server.asked.append((url.path, parse_qs(url.query), self.headers["User-Agent"]))
        usual = 200, {}, json.dumps([PLACE]) if url.path == "/search" else DATA
        status, headers, body = server.replies.pop(0) if server.replies else usual
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        server.is_packed = "gzip" in self.headers["Accept-Encoding"]
        if isinstance(body, str) and server.is_packed:
            self.send_header("Content-Encoding", "gzip")
            body = gzip.compress(body.encode())
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies, server.waits_s = [], [], []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ROADSIM_NOMINATIM", f"{address}/search")
        monkeypatch.setenv("ROADSIM_OVERPASS", f"{address}/api/interpreter")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "user_cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr(download, "sleep", server.waits_s.append)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


def fetch():
    return roadsim("import", f"--box={BOX}", "-o", "town.map", "--force")


def test_a_place_is_found_downloaded_and_kept(server):
    done = roadsim("import", "--place", 'Kerbourg, "Bretagne" & co')
    assert "Found Kerbourg, Bretagne␛[2J" in done.out
    assert load_city("kerbourg.map").name == "Kerbourg"
    (_, search, agent), (_, query, same_agent) = server.asked
    assert (search["q"], search["format"]) == (['Kerbourg, "Bretagne" & co'], ["jsonv2"])
    assert agent == same_agent
    assert agent.startswith("roadsim/")
    south, west, north, east = map(float, re.search(r"bbox:(.*?)]", query["data"][0])[1].split(","))
    assert Box(west, south, east, north).holds(MIDDLE)
    assert Box(west, south, east, north).size_m == pytest.approx((1000, 1000), abs=2)
    assert 0 < server.waits_s[0] <= 1
    assert server.is_packed

    assert roadsim("import", "--place", 'Kerbourg, "Bretagne" & co', "--force").code == 0
    assert roadsim("import", re.search(r"--box=\S+", done.out)[0]).code == 0
    assert len(server.asked) == 2


def test_an_old_download_is_fetched_again(server):
    fetch()
    (kept,) = Path("cache").rglob("*.osm")
    os.utime(kept, (0, 0))
    assert (fetch().code, len(server.asked)) == (0, 2)


@pytest.mark.parametrize(
    ("status", "body"),
    [(502, b"<html>"), (200, page(BUSY + "duplicate_query")), (200, page(BUSY + "timeout"))],
    ids=["502", "duplicate", "timeout"],
)
def test_a_busy_server_is_waited_for(server, status, body):
    server.replies += [(status, {}, body), (504, {}, ""), (429, {"Retry-After": "200"}, "")]
    assert fetch().code == 0
    assert [wait_s for wait_s in server.waits_s if wait_s > 1] == [30, 60, 200]


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        ([(429, {}, "")] * 4, "too busy"),
        ([(429, {"Retry-After": "86400"}, "")], "too busy"),
        ([(403, {}, "")], "blocked this program or this network (status 403)"),
        ([(406, {}, "")], "does not accept this program's requests (status 406)"),
        ([(404, {}, "")], "status 404"),
        ([(200, {}, page(BUSY + "duplicate_query"))] * 4, "at work on the same request"),
        ([(200, {}, page("The dispatcher is turned off."))], "turned off"),
        ([(200, {"Content-Encoding": "gzip"}, gzip.compress(DATA.encode())[:-40])], "broke off"),
        ([(200, {}, DATA.replace("</osm>", TIMED_OUT))], "Query timed out"),
        ([(200, {}, DATA[:-40])], "whole OpenStreetMap data"),
        ([(200, {}, "<html>Sign in to this network</html>")], "whole OpenStreetMap data"),
    ],
)
def test_a_failed_download_leaves_nothing_and_is_not_kept(server, replies, said):
    server.replies += replies
    done = fetch()
    assert (done.code, len(server.asked)) == (2, len(replies))
    assert said in done.err
    assert "ROADSIM_OVERPASS" in done.err
    assert not Path("town.map").exists()
    assert fetch().code == 0


@pytest.mark.parametrize(
    ("body", "said"), [("[]", 'no place is called "Nowhere"'), ('{"error": 1}', "list of places")]
)
def test_a_place_that_is_not_found_is_not_downloaded(server, body, said):
    server.replies.append((200, {}, body))
    assert said in roadsim("import", "--place", "Nowhere").err
    assert len(server.asked) == 1


def test_other_matches_are_shown_first_and_can_be_chosen(server):
    wrong = PLACE | {"display_name": "Kerbourg, Canada", "lon": "-70", "type": "fast_food"}
    town = PLACE | {"type": "administrative", "addresstype": "village"}
    server.replies += [(200, {}, json.dumps([wrong, town])), (200, {}, Sketch().xml())]
    done = roadsim("import", "--place", "Kerbourg")
    assert "Found Kerbourg, Canada (fast food)" in done.out
    assert re.search(r"--match 2  Kerbourg, Bretagne.* \(village\)", done.out)
    assert "The search chose Kerbourg, Canada" in done.err
    assert "Check" not in done.err
    assert "no match 3" in roadsim("import", "--place", "Kerbourg", "--match", 3).err
    assert (
        "Bretagne" in roadsim("import", "--place", "Kerbourg", "--match", 2, "--json").json["place"]
    )
    assert len(server.asked) == 3


def test_the_limit_holds_for_an_answer_when_it_is_unpacked(server):
    server.replies.append((200, {}, " " * 1_000_001 + json.dumps([PLACE])))
    assert "more than the limit" in roadsim("import", "--place", "Kerbourg").err


def test_the_query_takes_all_the_ground_that_is_drawn_and_no_sea_or_island():
    query = query_for(BOX)

    def is_taken(tag):
        key, value = tag.split("=")
        found = re.search(rf'way\[{key}(?:~"(.*?)")?]', query)
        return bool(found and re.search(found[1] or "", value))

    drawn = " ".join([*land._COVERS, *land._BANDS, *water._LAKES, *water._RIVER_M]).split()
    assert [tag for tag in drawn if not is_taken(tag)] == []
    vast = "natural=bay natural=strait place=sea place=island leisure=nature_reserve"
    assert not any(map(is_taken, vast.split()))
    assert query.index(">;") < min(query.index("route=bus"), query.index("restriction"))
    assert "bbox:1.000000,179.990000,1.010000,-179.990000" in query_for(
        Box(179.99, 1, 180.01, 1.01)
    )


def test_a_python_without_root_certificates_still_has_some(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "none")
    monkeypatch.setenv("SSL_CERT_DIR", "none")
    assert download.trust.__wrapped__().cert_store_stats()["x509_ca"] > 50


def test_a_box_with_no_streets_does_not_blame_the_cache(server):
    server.replies.append((200, {}, Sketch().xml()))
    assert fetch().err.startswith("there are no streets for cars in the box")


def test_a_server_that_is_down_is_named(server):
    server.shutdown()
    server.server_close()
    assert "Overpass at http://127.0.0.1" in fetch().err
