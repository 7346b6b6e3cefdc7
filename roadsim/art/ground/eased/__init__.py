"""What is painted along a line: eased roads, and the lanes, barriers and crossings of any road."""
