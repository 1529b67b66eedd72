"""Vereda timed beside its peers, in one run and on the same queries."""
