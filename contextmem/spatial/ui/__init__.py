"""The controls that the spatial model's pages share, and the parts of Explore and Data."""
