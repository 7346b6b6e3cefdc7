"""What a map means: its grid, streets, settings and places."""
