"""Players of the games for two."""
