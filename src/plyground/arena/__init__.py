"""Plays many games, keeps their records and computes their statistics."""
