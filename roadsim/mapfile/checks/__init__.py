"""Errors and warnings about a map, each with its place and its remedy."""
