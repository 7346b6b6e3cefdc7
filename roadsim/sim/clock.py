"""The simulation's time steps."""

from typing import Final

STEP_S: Final = 0.05  # cars steer, move and collide this often
STEPS_PER_DECISION: Final = 4
DECISION_S: Final = STEP_S * STEPS_PER_DECISION  # drivers look and make up their minds this often
