"""What is measured while a world runs: the traffic of each street, time lost, and access."""
