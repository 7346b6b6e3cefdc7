"""The lanes of each street: how many, for whom, and for which turns."""
