"""The dispatch game: a shift of calls, answered against the clock."""
