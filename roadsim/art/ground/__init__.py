"""All that stands still in a city, as the images that draw it."""
