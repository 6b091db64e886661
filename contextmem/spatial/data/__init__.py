"""Subjects: reading, writing and fetching them."""
