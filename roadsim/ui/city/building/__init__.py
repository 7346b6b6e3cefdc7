"""Build mode: its tools, its cards and its trials."""
