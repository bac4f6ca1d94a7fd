"""A regressor fitted to random games."""
