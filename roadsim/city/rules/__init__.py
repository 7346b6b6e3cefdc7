"""What a map's lines and arrows make of its streets and junctions."""
