"""How drivers on trips find their ways, by the times that the streets take now."""
