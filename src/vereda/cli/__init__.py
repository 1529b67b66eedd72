"""The `vereda` command."""
