"""Small jams to fix within a budget."""
