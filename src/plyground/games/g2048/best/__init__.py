"""The recommended players: a network's search joined to the endgame tables."""
