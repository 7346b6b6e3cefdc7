"""People: on foot, at the curb and on the bus, and what drivers do about them."""
