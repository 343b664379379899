"""What the website and the decks share: markup, templates, scripts and stylesheets."""
