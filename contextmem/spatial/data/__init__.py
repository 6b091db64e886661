"""Subjects: reading, writing, simulating and fetching them."""
