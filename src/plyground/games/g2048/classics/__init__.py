"""Published ways to play 2048 that need no large network."""
