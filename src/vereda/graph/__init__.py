"""Weighted graphs: their arcs, heuristics and indexes."""
