"""A score along a winding path."""
