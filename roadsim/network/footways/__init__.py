"""Where people walk: sidewalks, crosswalks and the ways across squares."""
