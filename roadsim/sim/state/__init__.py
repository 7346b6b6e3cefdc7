"""What there is to know of each vehicle and each lane, and keeping it in order."""
