"""The lines above the grid: their words, their values, and the places that they are about."""
