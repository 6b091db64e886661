"""Subjects and experiments: reading, writing, simulating and downloading them."""
