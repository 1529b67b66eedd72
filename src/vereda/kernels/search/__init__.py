"""The compiled search loops, and the one driver that runs them."""
