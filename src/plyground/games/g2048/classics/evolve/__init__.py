"""Small networks, bred by a genetic algorithm."""
