"""The `cvlab` command."""
