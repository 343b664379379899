"""Turn the notebooks into other things: copies for students, figures, and pages for the projector."""
