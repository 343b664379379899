"""Least squares on a computer, where every number is rounded to about 16 digits."""
