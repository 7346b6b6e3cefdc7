"""The city screen: the running game with its controls and its HUD."""
