"""The panels and cards of the city screen."""
