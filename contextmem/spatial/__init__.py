"""The particle filter for spatial memory of Kleinschmidt & Hemmer (2019)."""
