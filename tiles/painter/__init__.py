"""Paints the bundled tiles, sprites and palettes: `python -m tiles.painter`.

Each subject's module has a `paint()` that yields its canvases. Light comes from the top left.
Whatever map.lst rotates is painted flat, and gets its shadows from overlays that are not rotated.
"""
