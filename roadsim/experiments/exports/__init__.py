"""A city and its traffic, in the formats of other programs."""
