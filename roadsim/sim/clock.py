"""The simulation's time steps."""

from typing import Final

STEPS_PER_S: Final = 20
STEP_S: Final = 1 / STEPS_PER_S  # cars steer, move and collide this often
STEPS_PER_DECISION: Final = 4
DECISION_S: Final = STEP_S * STEPS_PER_DECISION  # drivers look and make up their minds this often
