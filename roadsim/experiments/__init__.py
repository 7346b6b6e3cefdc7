"""Did a change help? The same trips on two maps, over several seeds."""
