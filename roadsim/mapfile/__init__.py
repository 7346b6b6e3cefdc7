"""Map text in and out: the legend, reading, messages, writing and generators."""
