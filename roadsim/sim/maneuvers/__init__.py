"""What a driver does other than follow its lane. Each maneuver is a module with these verbs:

plan     says whether and how it could be done now, and changes nothing
pace     eases the pedal for it
reserve  marks the road that it needs
advance  carries it on, or ends it
"""
