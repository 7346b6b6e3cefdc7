"""A game that runs beside a window, on threads and processes of its own."""
