"""A running game: its orders, saves, recordings and traces."""
