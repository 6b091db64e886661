"""The controls and page parts of the spatial model."""
