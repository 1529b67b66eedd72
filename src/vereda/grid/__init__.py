"""Grid maps: their cells, moves, heuristics and indexes."""
