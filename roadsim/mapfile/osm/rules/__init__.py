"""The lines of an imported town: its signs, limits and lanes, and its traffic."""
