"""Perfect play on boards of up to 3x3."""
