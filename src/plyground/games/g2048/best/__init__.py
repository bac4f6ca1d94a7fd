"""The recommended players, and the pattern network that they play 4x4 by."""
