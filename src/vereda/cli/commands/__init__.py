"""A command a file. Each defines `command`, and imports the engine only when it runs."""
