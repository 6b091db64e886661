"""The filter itself. Start reading at chen_liu.py."""
