"""Files that Vereda writes and opens again. Knows no domain."""
