"""The training run, and the methods that learn any game."""
