import pytest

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
