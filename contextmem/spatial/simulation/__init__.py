"""What would a known person do? Simulated subjects, and decoys for every claim."""
