"""Changes to a map's text that leave the rest of it as it was typed."""
