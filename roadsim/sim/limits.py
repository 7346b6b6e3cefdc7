"""The most that a world may be asked for."""

from typing import Final

MAX_CARS: Final = 2_000_000
MAX_POLICE: Final = 1000
MAX_DEMAND_PERCENT: Final = 1000
MAX_SEED: Final = 2**63 - 1
MAX_WAYPOINTS: Final = 64  # of a patrol
