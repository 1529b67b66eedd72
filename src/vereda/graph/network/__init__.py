"""The directed graph over integer nodes that lies under graphs and roads, and its searches."""
