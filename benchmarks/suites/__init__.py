"""A suite a file."""
