"""Matches between agents in games for two."""
