"""Players for any game, users' own agents, and outside engines."""
