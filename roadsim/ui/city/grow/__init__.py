"""Grow a town, in the window."""
