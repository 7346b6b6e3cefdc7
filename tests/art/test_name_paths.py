import numpy as np
import pytest

from roadsim.art.name_paths import name_paths
from roadsim.city.grid import HALF_TILE_M
from roadsim.mapfile.reader import parse_city
from tests.art.scenes import slope


@pytest.mark.parametrize(
    "grid",
    [
        "..........\n" * 4 + "----------\n..........",
        "..........\n" * 3 + "╔═══<════╗\n╚═══>════╝\n..........",
        slope(0.4, side_streets=True),
    ],
    ids=["street", "avenue", "eased"],
)
def test_names_have_room_beside_their_street_and_on_no_road(grid):
    city = parse_city(f"street 2,4: Mill Lane\n{grid}")
    paths = name_paths(city, city.gazetteer)
    assert paths.length_m[0] > 80
    stations_m = (paths.from_m + paths.length_m * np.linspace(0.05, 0.95, 9)[:, None]).ravel()
    edges = paths.at(stations_m)
    left = -1j * np.exp(1j * np.angle(paths.at(stations_m + 0.1) - edges))
    assert city.alignment.nearest(edges)[1] == pytest.approx(HALF_TILE_M, abs=0.7)
    assert city.alignment.nearest(edges + 3 * left)[1].min() > HALF_TILE_M
