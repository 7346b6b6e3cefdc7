"""Searching for changes of junctions that save time. Start at `search.py`."""
