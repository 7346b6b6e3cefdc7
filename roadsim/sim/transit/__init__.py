"""Bus lines: where their stops lie, the ways between them, and the room that a bus takes."""
