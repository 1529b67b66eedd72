"""Search loops compiled by Numba. They work on integer ids and know no domain."""
