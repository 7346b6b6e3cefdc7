"""What each way of playing adds to the city screen."""
