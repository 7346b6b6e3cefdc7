"""The waits that mean the same wherever a driver has them.

A wait ends because the longest goes first, or because `deadlock.py` opens its circle. Any other
timer says beside it what those two do not cover.
"""

from typing import Final

PATIENCE_S: Final = 3.0  # after which its turn is kept, so that the longest wait goes first
STANDING_S: Final = 4.0  # more than a pause in a queue: it is held up, and others can see that
GIVING_UP_S: Final = 12.0  # on what it only wishes for, since passing traffic forms no circle
LONG_WAIT_S: Final = 20.0  # after which neither a red light nor a siren costs it its turn
