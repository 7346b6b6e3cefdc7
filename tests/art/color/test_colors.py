import numpy as np
import pytest

from roadsim.art.color import ramps
from roadsim.art.color.colors import Colors, bundled_palette, paint_row
from roadsim.art.color.daylight import Daylight
from roadsim.art.color.matching import is_recoloring, nearest
from roadsim.city import grid
from tiles.painter.palettes import SEASONS

SUMMER = bundled_palette()
WEB_SAFE = np.array(list(np.ndindex(6, 6, 6)), np.uint8) * 51
RANDOM = np.random.default_rng(1).integers(0, 256, (256, 3), np.uint8)


def light(colors, daylight):
    return colors.table(daylight)[0, :, :3].sum(axis=-1, dtype=int)


@pytest.mark.parametrize("palette", [SUMMER, SEASONS["winter"], WEB_SAFE[::5], RANDOM])
def test_any_palette_darkens_toward_night(palette):
    colors = Colors(palette)
    day, dusk, night = (light(colors, hour)[colors.surfaces].mean() for hour in Daylight)
    assert day > dusk > night


@pytest.mark.parametrize("palette", [SUMMER, WEB_SAFE[::3]])
def test_windows_and_lamplight_glow_only_after_dark(palette):
    colors = Colors(palette)
    day, night = light(colors, Daylight.DAY), light(colors, Daylight.NIGHT)
    street = colors.to_ground[list(ramps.STREET)]
    assert (night[ramps.WINDOW] > day[ramps.WINDOW]).all()
    for pool in ramps.POOLS:
        assert (day[pool] == day[street]).all()
        assert (night[pool] > night[street]).all()


def test_lamplight_stays_hidden_by_day_in_shadow_too():
    colors = Colors(SUMMER)
    for pool in ramps.POOLS:
        assert (SUMMER[colors.shades[:, pool]] == SUMMER[colors.shades[:, ramps.STREET]]).all()


def test_cycling_moves_water_and_beacons_and_nothing_else():
    colors = Colors(SUMMER)
    moved = (colors.table(time_s=0)[0] != colors.table(time_s=0.9)[0]).any(axis=-1)
    assert set(np.flatnonzero(moved)) == {*ramps.RIPPLE, *ramps.FOAM, *ramps.BEACON}


def test_a_full_foreign_palette_is_shown_exactly_and_never_cycled():
    assert (Colors(RANDOM).table(time_s=0.9)[0, :, :3] == RANDOM).all()


def test_paints_differ_in_bodywork_alone():
    rows = Colors(SUMMER).table()[[paint_row(paint) for paint in range(16)]]
    assert np.flatnonzero((rows != rows[0]).any(axis=(0, 2))).tolist() == list(ramps.PAINT)
    assert len(np.unique(rows[:, ramps.PAINT[3]], axis=0)) >= 12


@pytest.mark.parametrize("daylight", Daylight)
def test_the_minimap_tells_the_kinds_of_tile_apart(daylight):
    kinds = Colors(SUMMER).minimap(daylight)[[grid.GRASS, *range(grid.CROSSROADS, 21)]].astype(int)
    apart = abs(kinds[:, None] - kinds).sum(axis=-1)
    assert apart[np.triu_indices(len(kinds), 1)].min() > 30


@pytest.mark.parametrize(
    "palette", [255 - SUMMER, SUMMER[:, ::-1], SUMMER // 2, SUMMER[:, [1, 1, 1]], *SEASONS.values()]
)
def test_a_filtered_or_edited_palette_is_a_recoloring(palette):
    assert is_recoloring(palette, SUMMER)


@pytest.mark.parametrize("palette", [RANDOM, WEB_SAFE, SUMMER[::-1], np.roll(SUMMER, 40, axis=0)])
def test_an_unrelated_palette_is_not(palette):
    assert not is_recoloring(palette, SUMMER)


def test_nearest_agrees_with_a_plain_search():
    def distance(one, other):
        return sum(
            w * (int(a) - int(b)) ** 2 for w, a, b in zip((3, 4, 2), one, other, strict=True)
        )

    for color, found in zip(RANDOM[:40], nearest(RANDOM[:40], SUMMER, ramps.SURFACES), strict=True):
        best = min(distance(color, SUMMER[index]) for index in ramps.SURFACES)
        assert distance(color, SUMMER[found]) == best
