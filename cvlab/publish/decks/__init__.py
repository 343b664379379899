"""Lecture decks: Markdown that names a notebook's explorers, stills and polls."""
