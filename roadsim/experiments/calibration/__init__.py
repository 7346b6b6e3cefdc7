"""Fits a town's demand to traffic counts. Start at `calibrating.py`."""
