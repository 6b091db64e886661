"""What does the player draw? Frames, colours and the answers to a dragged slider."""
