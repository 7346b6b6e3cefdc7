"""Stands in until roadsim.sim has its clock and limits."""

STEP_S = 0.05
MAX_CARS = 2_000_000
MAX_POLICE = 1000
