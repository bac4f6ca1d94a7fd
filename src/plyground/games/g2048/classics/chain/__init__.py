"""Rules of thumb that grow a chain of tiles from a corner."""
