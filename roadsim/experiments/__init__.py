"""What a map's traffic comes to: whether a change helped, each street's volume, and exports."""
