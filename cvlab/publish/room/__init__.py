"""Polls that a room answers from its phones."""
