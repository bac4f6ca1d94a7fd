"""A user's own game: one plain class, whose objects are its positions."""
