"""What is drawn over the map."""
