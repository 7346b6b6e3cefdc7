"""What the dispatch game adds to the city screen."""
