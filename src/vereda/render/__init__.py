"""Terminal drawings and pictures."""
