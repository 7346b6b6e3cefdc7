"""From a graph of streets to road tiles. Start at `router.py`."""
