import pytest

from tests.sim.capacities import (
    flow_on_ring,
    lane_capacity,
    manual_entry_an_hour,
    manual_permitted_left_an_hour,
    permitted_left_an_hour,
    protected_left_an_hour_of_green,
    ring_entry_an_hour,
    signal_delay_s,
    webster_delay_s,
)
from tests.sim.experiments import (
    discharge_times_s,
    ring_run,
    saturation_headway_s,
    steady_gap_m,
    wave_kmh,
)


@pytest.mark.parametrize("speed_mps", [2.0, 6.0, 10.0, 12.5])
def test_steady_following_keeps_the_equilibrium_gap(speed_mps):
    measured_m, expected_m = steady_gap_m(speed_mps)
    assert measured_m == pytest.approx(expected_m, rel=0.05)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_queue_leaves_a_green_light_at_the_published_rate(seed):
    assert 1.8 <= saturation_headway_s(discharge_times_s(seed=seed)) <= 2.4


def test_a_crowded_ring_forms_a_stop_and_go_wave_that_runs_backward():
    places, speeds, length_m = ring_run()
    assert speeds.shape[1] == 22
    assert speeds[-300:].min() < 0.3 and speeds[-300:].max() > 6
    assert -24 < wave_kmh(places, speeds, length_m) < -15


def test_the_wave_fades_on_an_emptier_ring():
    _, speeds, _ = ring_run(cars=10)
    assert speeds[-300:].min() > 5


@pytest.mark.parametrize("lanes", [1, 2])
def test_a_lane_carries_as_many_cars_as_a_real_one(lanes):
    assert 1700 < lane_capacity(lanes, seconds=400) / lanes < 2300


@pytest.mark.parametrize("per_hour", [300, 600])
def test_the_delay_at_fixed_lights_is_websters(per_hour):
    assert signal_delay_s(per_hour) == pytest.approx(webster_delay_s(per_hour), rel=0.3)


@pytest.mark.parametrize("past_per_hour", [200, 600, 1000])
def test_a_roundabout_lets_in_what_the_highway_capacity_manual_says(past_per_hour):
    expected = manual_entry_an_hour(past_per_hour)
    assert ring_entry_an_hour(past_per_hour) == pytest.approx(expected, rel=0.15)


def test_a_protected_left_lane_carries_what_the_manual_says():
    assert protected_left_an_hour_of_green(seconds=420) == pytest.approx(1810, rel=0.05)


@pytest.mark.parametrize("oncoming_per_hour", [100, 300, 600, 800])
def test_a_permitted_left_lane_falls_off_along_the_manuals_curve(oncoming_per_hour):
    expected = manual_permitted_left_an_hour(oncoming_per_hour)
    flows = [permitted_left_an_hour(oncoming_per_hour, seed=seed) for seed in range(1, 6)]
    assert sum(flows) / len(flows) == pytest.approx(expected, rel=0.15)


def test_the_flow_on_a_ring_rises_with_the_density_and_falls_again_toward_a_jam():
    densities, flows = zip(
        *(flow_on_ring(per_km, 100) for per_km in (15, 50, 110, 999)), strict=True
    )
    assert densities[-1] > 150
    assert flows[0] < flows[1] > 1700 and flows[2] < 0.8 * flows[1] and flows[3] < 0.25 * flows[1]
