"""The A* family in plain Python, over any hashable states."""
