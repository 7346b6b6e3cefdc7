"""What moves: cars, the rules they follow, and the world that steps them."""
