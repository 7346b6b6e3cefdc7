"""The real streets as a graph, made ready for the grid."""
