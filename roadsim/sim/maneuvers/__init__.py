"""What a driver does other than follow its lane. Each module has those it needs of these:

plan     says whether and how it could be done now, and changes nothing
start    begins it
pace     eases the pedal for it
reserve  marks the road that it needs
advance  carries it on, or ends it
"""
