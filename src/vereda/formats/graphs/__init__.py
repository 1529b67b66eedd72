"""Readers of graphs: edge lists, DIMACS, GraphML and GeoJSON lines."""
