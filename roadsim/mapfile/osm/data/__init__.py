"""Getting OpenStreetMap's data, and what its tags mean."""
