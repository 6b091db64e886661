"""What both models share: compilation, resampling, repetitions and input checks."""
