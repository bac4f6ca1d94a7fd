"""Training methods, and the run that they share."""
