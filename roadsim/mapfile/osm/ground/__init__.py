"""What lies between the streets: buildings, water and land."""
