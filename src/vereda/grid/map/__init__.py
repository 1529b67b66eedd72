"""What a grid holds: its cells, their legal moves, and the bodies that travel on it."""
