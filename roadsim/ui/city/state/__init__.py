"""What the parts of the city screen read, and the commands that they return."""
