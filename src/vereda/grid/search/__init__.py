"""Searching a grid: its spaces, targets and charts, and the table of its algorithms."""
