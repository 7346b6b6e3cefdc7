"""What all tiles of one pattern have in common: their lanes, and the ways across them."""
