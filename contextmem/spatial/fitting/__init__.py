"""Which setting is this person? The Fit page and `contextmem.fit`."""
