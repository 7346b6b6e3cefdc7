"""What is painted along a line: eased roads, and the lanes and barriers of any road."""
