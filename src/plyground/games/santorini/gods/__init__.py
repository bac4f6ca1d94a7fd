"""Santorini in which each side may have one of the ten simple gods."""
