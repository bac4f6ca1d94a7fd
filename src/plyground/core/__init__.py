"""Errors, options, seeding, compilation, threads, safe files and the run folder."""
