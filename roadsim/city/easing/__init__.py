"""Easing: a road that is typed as a staircase becomes the line that it stands for."""
