"""Checks a laid town against its data, turn by turn, and bans the turns that it should not have.

A *link* is one step of a drive: from node to node in the data, or from tile to tile on the map.
A *checkpoint* is a link in the middle of a street that both have. A *movement* is a drive from one
checkpoint to the next, whatever becomes of the junction between them.
"""
