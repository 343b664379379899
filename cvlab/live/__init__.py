"""Explorers, polls and exercise checks. The folder `player` holds the browser's side."""
