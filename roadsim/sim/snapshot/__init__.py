"""A world's state as plain arrays, in two parts.

The lasting part says where each body is, who drives it and what orders it has. It means the same
in every version. The working part is the rest of the tables, and lets a world go on exactly as it
would have. It is used only if the tables are laid out as they were; if not, cars find their lanes
from their poses.
"""
