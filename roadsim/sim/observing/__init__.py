"""Questions about a world. None of them changes it."""
