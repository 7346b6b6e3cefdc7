"""Grow a town: buildings appear day by day, and the player keeps their people on time."""
