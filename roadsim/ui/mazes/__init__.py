"""The maze games on screen. `openers` is the way in."""
