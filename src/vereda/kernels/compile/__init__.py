"""Turning Python functions into native ones. Numba is imported only if that was not done before."""
