"""The contraction hierarchy: an index that answers in microseconds, for networks and grids."""
