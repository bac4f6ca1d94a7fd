"""Searches, each written once for any rules and value."""
