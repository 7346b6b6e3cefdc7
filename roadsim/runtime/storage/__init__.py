"""What users keep: saves, recordings, orders and maps."""
