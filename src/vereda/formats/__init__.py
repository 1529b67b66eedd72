"""Readers and writers, a format a file."""
