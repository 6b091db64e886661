"""The filter itself. Start reading at filtering.py."""
