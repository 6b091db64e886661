"""The controls and page parts of COIN."""
