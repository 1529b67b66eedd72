"""Readers of grids, a format a file."""
