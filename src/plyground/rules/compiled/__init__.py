"""Compiled copies of users' games and value functions. docs/compiling.md shows the stages."""
