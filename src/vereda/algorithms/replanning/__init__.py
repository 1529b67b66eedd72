"""Searches that repair their last answer as the agent moves and the graph changes."""
