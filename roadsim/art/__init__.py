"""Palettes, PCX files, tile sets, and pictures drawn without a display."""
