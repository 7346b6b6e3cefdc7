"""What never moves: map text, the legend, routes and map generators."""
