"""Does the paper come out again? Its analysis, its claims and its figures."""
