"""What follows from a whole city: where drivers may turn, and where they go."""
