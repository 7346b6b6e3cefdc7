"""The rules of the four maze games. Nothing here draws or knows about traffic."""
