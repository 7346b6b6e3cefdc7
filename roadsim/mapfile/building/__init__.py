"""Changes to a city as the mouse asks for them, worked out as edits of its text."""
