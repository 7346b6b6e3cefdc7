"""All that moves on a map, as sprites."""
