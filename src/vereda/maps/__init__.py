"""What grids, graphs and roads have in common: the base that gives each its public methods."""
