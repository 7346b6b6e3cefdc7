"""How a map is spelled: its encoding, characters, lines and values."""
