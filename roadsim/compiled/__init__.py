"""The numba layer: decorators, their cache, tables, atomics and threads."""
