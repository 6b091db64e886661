"""Running paradigms and measuring their effects."""
