"""Protocols, errors, seeding, compilation and safe files. Nothing here knows a game."""
