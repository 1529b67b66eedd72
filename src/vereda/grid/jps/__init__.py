"""Jump Point Search."""
