"""Downloads, from a mock of Nominatim and Overpass on this machine that follows their manuals."""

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


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        server.asked.append((url.path, parse_qs(url.query), self.headers["User-Agent"]))
        usual = 200, {}, json.dumps([PLACE]) if url.path == "/search" else DATA
        status, headers, body = server.replies.pop(0) if server.replies else usual
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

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

    assert roadsim("import", "--place", 'Kerbourg, "Bretagne" & co', "--force").code == 0
    assert roadsim("import", re.search(r"--box=\S+", done.out)[0]).code == 0
    assert len(server.asked) == 2


def test_an_old_download_is_fetched_again(server):
    fetch()
    (kept,) = Path("cache").rglob("*.osm")
    os.utime(kept, (0, 0))
    assert (fetch().code, len(server.asked)) == (0, 2)


def test_a_busy_server_is_waited_for(server):
    server.replies += [(429, {}, ""), (504, {}, ""), (429, {"Retry-After": "200"}, "")]
    assert fetch().code == 0
    assert [wait_s for wait_s in server.waits_s if wait_s > 1] == [30, 60, 200]


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        ([(429, {}, "")] * 4, "too busy"),
        ([(429, {"Retry-After": "86400"}, "")], "too busy"),
        ([(403, {}, "")], "status 403"),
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


def test_a_box_with_no_streets_does_not_blame_the_cache(server):
    server.replies.append((200, {}, Sketch().xml()))
    assert fetch().err.startswith("there are no streets for cars in the box")


def test_a_server_that_is_down_is_named(server):
    server.shutdown()
    server.server_close()
    assert "Overpass at http://127.0.0.1" in fetch().err
