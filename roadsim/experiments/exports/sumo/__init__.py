"""A scenario for SUMO, as plain XML. Start at `scenario.py`."""
