"""The window. No other package imports arcade."""
