"""Perfect play on boards of up to nine cells."""
