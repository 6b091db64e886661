"""How does the model work? The Learn page."""
