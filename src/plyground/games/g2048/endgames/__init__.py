"""Exact tables for 4x4 positions whose large tiles stand still."""
