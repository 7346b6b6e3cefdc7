"""Tile sets: their images and their list."""
