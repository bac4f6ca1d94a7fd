"""Players: a value plus a search, or a set of rules."""
