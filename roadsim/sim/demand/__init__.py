"""Who is on the road: making drivers, placing them, and keeping up their number."""
