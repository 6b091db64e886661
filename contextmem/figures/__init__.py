"""Results as pictures: Plotly figures, and scenes for the player."""
