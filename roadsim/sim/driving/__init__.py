"""The rules by which every driver chooses a pedal."""
