"""Checks on what callers pass in. Past these, the code can trust its arguments."""
