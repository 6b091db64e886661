"""Reading and writing tables, whatever they are about."""
