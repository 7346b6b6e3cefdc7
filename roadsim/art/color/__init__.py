"""Palettes, and the colors made from them for paints and hours of the day."""
