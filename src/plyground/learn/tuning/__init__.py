"""Searching for the numbers with which an agent plays best."""
