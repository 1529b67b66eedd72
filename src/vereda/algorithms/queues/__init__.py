"""The priority queues of the algorithms that run in Python."""
