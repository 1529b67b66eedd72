"""Many searches at once, on threads or a Dask cluster. Knows no domain."""
