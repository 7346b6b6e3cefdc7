"""Bodies: how they steer, move and collide."""
