"""What to ask Overpass for: all that an import reads, and little more."""

from __future__ import annotations

from typing import Final

from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import BUS_ROUTES, SPOT_KEYS

QUERY_S: Final = 180
_MOST_MEMBERS: Final = 30  # of an area that comes whole. A larger one brings those in the box
# Keys that also mark seas, islands and reserves are taken only with these values.
_AREAS: Final = {
    **dict.fromkeys(["highway", "building", "landuse", "amenity", "waterway"], ""),
    "natural": "water|wood|scrub|wetland|heath|coastline|tree_row",
    "leisure": "park|garden|pitch|playground",
    "place": "square",
    "man_made": "pier",
}


def query_for(box: Box) -> str:
    west, east = ((lon + 180) % 360 - 180 for lon in (box.west, box.east))
    bbox = ",".join(f"{side:.6f}" for side in (box.south, west, box.north, east))
    areas = [f'[{key}~"^({only})$"]' if only else f"[{key}]" for key, only in _AREAS.items()]
    ways = [f"way{tag};" for tag in (*areas, "[railway]", "[public_transport]")]
    return "".join(
        [
            f"[out:xml][timeout:{QUERY_S}][bbox:{bbox}];",
            f"({''.join(f'relation[type=multipolygon]{tag};' for tag in areas)})->.areas;",
            f"({''.join(ways)}way(r.areas)({bbox});",
            f"relation.areas(if:count_members()<={_MOST_MEMBERS}););",
            # The > adds what those are made of, and what follows it comes without its members.
            "(._;>;.areas;",
            *(f"node[{key}];" for key in SPOT_KEYS),
            'relation[type~"^restriction"];',
            *(f"relation[route={kind}];" for kind in BUS_ROUTES),
            ");out body;",
        ]
    )
