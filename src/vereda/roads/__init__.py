"""Street networks: travel profiles, turn rules, snapping and routes."""
