"""What any screen uses: drawing, widgets, input, sound and background work."""
