"""The same village, as editors, Overpass and osmium save it."""

import bz2
import copy
import gzip
import json
import tempfile
import xml.etree.ElementTree as xml

import numpy as np
import osmium
import pytest

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.osm.data import contents, pbf_file
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.extract import read_extract
from roadsim.mapfile.osm.importing import import_town
from roadsim.mapfile.reader import load_city
from tests.mapfile.osm.sketch import ORIGIN, Sketch, box, degrees, rectangle

BOX = box(-50 - 50j, 200 + 200j)
TIMED_OUT = 'runtime error: Query timed out in "recurse" at line 1 after 26 seconds.'


def village():
    """Its streets are the ways 1 to 4, and its lights the node 1."""
    sketch = Sketch().grid(1)
    sketch.node(0, highway="traffic_signals")
    sketch.multipolygon([sketch.way(*rectangle(60 + 60j, 40))], natural="water")
    osm = xml.fromstring(sketch.xml())
    ban = xml.SubElement(osm, "relation", id="9")
    for kind, ref, role in ("way", "1", "from"), ("node", "1", "via"), ("way", "2", "to"):
        xml.SubElement(ban, "member", type=kind, ref=ref, role=role)
    tag(ban, "type", "restriction:motorcar")
    return osm


def tag(element, key, value):
    xml.SubElement(element, "tag", k=key, v=value)


def without(element, *names):
    element = copy.deepcopy(element)
    element[:] = [each for each in element if each.tag not in names]
    return element


def bounds_of(area):
    sides = ("minlon", "minlat", "maxlon", "maxlat")
    return xml.Element("bounds", dict(zip(sides, map(str, area), strict=True)))


def as_json(osm):
    def place(element):
        return {key: float(element.get(key)) for key in ("lat", "lon") if element.get(key)}

    def converted(element):
        nds = element.findall("nd")
        numbers = {key: int(value) for key, value in element.items() if key in ("id", "ref")}
        return {"type": element.get("type", element.tag), **numbers, **place(element)} | {
            "role": element.get("role", ""),
            "version": int(element.get("version", 0)),
            "tags": {each.get("k"): each.get("v") for each in element.findall("tag")},
            "nodes": [int(nd.get("ref")) for nd in nds if nd.get("ref")],
            "geometry": [place(nd) or None for nd in nds] if any(map(place, nds)) else [],
            "members": list(map(converted, element.findall("member"))),
        }

    return json.dumps({"elements": [converted(each) for each in osm if each.get("id")]})


def write_pbf(path, osm, form="pbf", header=None):
    objects = osmium.FileProcessor(osmium.io.FileBuffer(xml.tostring(osm), "osm"))
    file = osmium.io.File(path, form)
    with osmium.SimpleWriter(file, header=header, overwrite=True) as writer:
        for each in objects.with_locations() if "locations" in form else objects:
            writer.add(each)


@pytest.fixture
def read(tmp_path):
    def read(content, name="town.osm", area=None):
        path = tmp_path / name
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif name.endswith(".pbf"):
            write_pbf(path, content, "pbf,history=true")
        else:
            path.write_bytes(as_json(content).encode() if "json" in name else xml.tostring(content))
        return read_extract(path, area, lambda doing: None)

    return read


@pytest.fixture(params=["town.osm", "town.json", "town.pbf", "large.osm", "large.pbf"])
def read_any(request, read, monkeypatch):
    if "large" in request.param:
        monkeypatch.setattr(contents, "LARGE_BYTES", 0)
        monkeypatch.setattr(pbf_file, "_CHUNK_BYTES", 0)
    return lambda osm: read(osm, request.param, BOX)


def gist(extract):
    """All that an import goes by. Streets meet where their numbers for a node are the same."""
    nodes = [node for street in extract.streets for node in street.nodes]
    return (
        [(dict(street.tags), street.points.tolist()) for street in extract.streets],
        [nodes.index(node) for node in nodes],
        extract.tagged_nodes,
        [(area.tags, [way.points.tolist() for way in area.outer]) for area in extract.areas],
        extract.relations,
    )


def names(extract):
    return [street.tags.get("name") for street in extract.streets]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("left_out", [["tag"], ["nd", "member"]], ids=["skel", "tags"])
def test_objects_that_stand_again_in_whole_or_in_part_count_once(read, read_any, left_out, order):
    osm = village()
    osm[:] = [*osm, *(without(each, *left_out) for each in osm)][::order]
    assert gist(read_any(osm)) == gist(read(village(), area=BOX))


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_version_wins(read, read_any, order):
    old, new = village(), village()
    new.find("node").set("lon", f"{degrees(-20).real:.7f}")
    for changed in new.find("node"), new.find("relation[@id='9']"):
        changed.remove(changed.find("tag"))
    new.find("way/tag[@k='name']").set("v", "New Street")
    for version, osm in enumerate((old, new), 1):
        for each in osm:
            each.set("version", str(version))
    old[:] = [*old, *new][::order]
    extract = read_any(old)
    assert gist(extract) == gist(read(new, area=BOX))
    assert (names(extract)[0], extract.tagged_nodes, extract.relations) == ("New Street", [], [])


@pytest.mark.parametrize(
    ("mark", "name"),
    [
        ({"action": "delete"}, "a.osm"),
        ({"visible": "false"}, "a.osm"),
        ({"visible": "false"}, "a.pbf"),
    ],
)
def test_what_is_deleted_is_gone_though_an_older_copy_follows(read, mark, name):
    sketch = Sketch()
    sketch.street(0, 50 + 30j, 100, name="Kept")
    sketch.street(0, 100j, name="Deleted")
    sketch.node(50 + 30j, barrier="bollard")
    sketch.multipolygon([sketch.way(*rectangle(60 + 60j, 40))], natural="water")
    osm = xml.fromstring(sketch.xml())
    for path in "node[@id='2']", "way[@id='2']", "relation":
        osm.find(path).set("version", "1")
        osm.append(copy.deepcopy(osm.find(path)))
        osm.find(path).attrib |= mark | {"version": "1" if "action" in mark else "2"}
    extract = read(osm, name)
    assert (names(extract), extract.tagged_nodes, extract.areas) == (["Kept"], [], [])
    assert (extract.streets[0].nodes, extract.cuts) == ([1, 3], set())


def with_geometry(osm, has_refs=True, clipped=()):
    """As `out geom` gives it, with only the tagged nodes and ways on their own."""
    places = {node.get("id"): node.attrib for node in osm.iter("node")}
    for nd in osm.iter("nd"):
        if nd.get("ref") not in clipped:
            nd.attrib |= {key: places[nd.get("ref")][key] for key in ("lat", "lon")}
    for member in osm.iterfind("relation/member[@type='way']"):
        for nd in osm.iterfind(f"way[@id='{member.get('ref')}']/nd"):
            xml.SubElement(member, "nd", {key: at for key, at in nd.items() if key != "ref"})
    for nd in () if has_refs else osm.iter("nd"):
        nd.attrib.pop("ref", None)
    osm[:] = [each for each in osm if each.find("tag") is not None]
    for each in osm.findall("way") + osm.findall("relation"):
        each.insert(0, bounds_of(box(-5 - 5j, 5 + 5j)))
    return osm


@pytest.mark.parametrize("name", ["town.osm", "town.json"])
@pytest.mark.parametrize("has_refs", [True, False])
def test_places_may_stand_in_the_ways_and_relations(read, name, has_refs):
    extract = read(with_geometry(village(), has_refs), name)
    assert gist(extract) == gist(read(village()))
    assert extract.streets[0].nodes[0] == extract.tagged_nodes[0].id
    clipped = read(with_geometry(village(), has_refs, clipped=["4"]), name)
    assert (len(clipped.streets), len(clipped.cuts)) == (2, 2)


def test_places_may_stand_in_the_ways_of_a_pbf(read, tmp_path):
    write_pbf(tmp_path / "all.pbf", village(), "pbf,locations_on_ways=true")
    with osmium.SimpleWriter(
        osmium.io.File(tmp_path / "a.pbf", "pbf,locations_on_ways=true")
    ) as to:
        for each in osmium.FileProcessor(tmp_path / "all.pbf"):
            if each.tags or not each.is_node():
                to.add(each)
    assert gist(read((tmp_path / "a.pbf").read_bytes(), "b.pbf")) == gist(read(village()))


def test_what_is_not_uploaded_yet_is_read_in_any_order(read_any):
    sketch = Sketch().grid(1)
    sketch.multipolygon([sketch.way(*rectangle(60 + 60j, 40))], natural="water")
    extract = read_any(xml.fromstring(sketch.xml(sign=-1, nodes_first=False)))
    assert (len(extract.streets), len(extract.areas)) == (4, 1)


@pytest.mark.parametrize(
    ("ending", "pack"), [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress)]
)
def test_an_answer_that_ends_in_an_error_is_refused(read, ending, pack):
    def remarked(remark):
        osm = village()
        xml.SubElement(osm, "remark").text = remark
        answer = json.loads(as_json(osm)) | {"remark": remark}
        return pack(xml.tostring(osm)), pack(json.dumps(answer).encode("utf-16"))

    for content in remarked(TIMED_OUT):
        with pytest.raises(RoadsimError, match=r"town\.osm.*cut short.*Query timed out"):
            read(content, f"town.osm{ending}")
    for content in remarked("runtime remark: Timeout is 180 and maxsize is 536870912."):
        assert len(read(content, f"town.osm{ending}").streets) == 4


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"version": 0.6, "elements": []}', "JSON has no elements"),
        ('{"type": "FeatureCollection", "features": []}', "GeoJSON"),
        ('{"elements": [{"type": "no', "JSON is cut short"),
        ("[1]", "JSON is cut short, damaged or not"),
        ('{"elements": [' + " " * 300_000, "too large for JSON"),
        ("<html><body>Sign in</body></html>", 'begins with "html"'),
        ('<!DOCTYPE osm [<!ENTITY a "b">]><osm/>', "entities"),
        ('<osm>\n<node lat="1" lon="2"/></osm>', r"osm:2: .*\(no id\)"),
        (xml.tostring(without(village(), "node"), "unicode"), "without their nodes"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_data_is_refused_by_its_name(read, monkeypatch, content, said):
    monkeypatch.setattr(contents, "MAX_JSON_BYTES", 1000)
    with pytest.raises(RoadsimError, match=said):
        read(content.encode())


def with_long_road():
    sketch = Sketch().grid(1)
    sketch.street(120, 150, 15_000, highway="primary")
    return xml.fromstring(sketch.xml())


@pytest.mark.parametrize("name", ["halves.osm", "a.json", "a.pbf"])
def test_a_road_is_cut_at_the_bounds_of_its_file(read, tmp_path, name):
    osm, header = with_long_road(), osmium.io.Header()
    header.add_box(osmium.osm.Box(*BOX))
    write_pbf(tmp_path / "made.pbf", osm, header=header)
    answer = json.loads(as_json(osm))
    answer["bounds"] = {side: float(at) for side, at in bounds_of(BOX).items()}
    osm[:0] = bounds_of(box(-50 - 50j, 60 + 200j)), bounds_of(box(60 - 50j, 200 + 200j))
    files = {"a.json": json.dumps(answer).encode(), "a.pbf": (tmp_path / "made.pbf").read_bytes()}
    extract = read(files.get(name, osm), name)
    assert extract.box == pytest.approx(BOX, abs=1e-6)
    assert list(extract.cuts) == [pytest.approx(degrees(200), abs=1e-6)]


@pytest.mark.parametrize(
    "stated", [(-180, -90, 180, 90), (0, 0, 0, 0), box(-9e3 - 9e3j, 9e3 + 9e3j)]
)
def test_bounds_that_say_nothing_of_the_town_are_passed_over(read, stated):
    osm = village()
    osm.insert(0, bounds_of(stated))
    assert read(osm).box == read(village()).box


def test_a_way_keeps_its_nodes_that_are_far_from_the_box(read_any):
    sketch = Sketch().grid(1)
    sketch.street(120, 15_000)
    assert list(read_any(xml.fromstring(sketch.xml())).cuts) == [pytest.approx(degrees(200))]


def test_a_street_is_cut_where_its_next_way_has_one_node_left(read_any):
    sketch = Sketch().grid(1)
    sketch.street(120, 150)
    sketch.street(150, 180)
    sketch.clip(180)
    assert list(read_any(xml.fromstring(sketch.xml())).cuts) == [pytest.approx(degrees(150))]


@pytest.mark.parametrize("area", [None, "179.997,48.499,-179.997,48.502"])
def test_a_town_on_the_180th_meridian_is_whole(tmp_path, area):
    sketch = Sketch()
    for y in 0j, 120j:  # mappers end a way at the line, and begin another
        sketch.street(y - 120, y - 0.01)
        sketch.street(y + 0.01, y + 120)
    for x in -120, 120:
        sketch.street(x, x + 120j)
    osm = xml.fromstring(sketch.xml())
    for node in osm.iter("node"):
        node.set("lon", f"{(float(node.get('lon')) - ORIGIN.real) % 360 - 180:.7f}")
    xml.ElementTree(osm).write(data := tmp_path / "a.osm")
    summary = import_town(data, tmp_path / "a.map", area and Box.parse(area))
    assert (summary.street_km, summary.added["joining street"]) == (0.7, 0)
    city, east_end = load_city(tmp_path / "a.map"), degrees(120 + 60j) - ORIGIN.real + 180
    x, y = np.array(summary.to_tile) @ (east_end.real, east_end.imag, 1)
    assert city.arms[int(y), int(x)]
    assert abs(city.settings.origin.point_of(east_end - 360) - complex(x, y)) < 0.1


def test_no_path_is_given_to_osmium(read, tmp_path, monkeypatch):
    """It cannot open those beyond ASCII on Windows, and ends that of an index at a comma."""
    write_pbf(tmp_path / "made.pbf", village())
    (scratch := tmp_path / "Lind, Åsa").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(contents, "LARGE_BYTES", 0)
    monkeypatch.delattr(osmium.io, "File")
    assert len(read((tmp_path / "made.pbf").read_bytes(), "Lind, Åsa/Töölö.pbf", BOX).streets) == 4
    assert not (tmp_path / "Lind").exists()
