"""Paints eased roads, by bending the tile set's own images along their lines."""
