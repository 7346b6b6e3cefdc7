"""Laying a city's lanes and connectors from its tiles, and applying its regulations to them."""
