"""Shares and intervals as text, the same in the terminal and in a report."""

Ends = tuple[float | None, float | None]


def share(rate: float) -> str:
    """Rounding never makes some games look like none, or most like all."""
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"


def interval_text(interval: Ends) -> str:
    low, high = interval
    return "unknown" if low is None or high is None else f"{low:,.0f} to {high:,.0f}"


def elo_text(elo: float | None, interval: Ends) -> str:
    low, high = (None if end is None else f"{round(end):+,}" for end in interval)
    if elo is not None:
        return f"{round(elo):+,} (95%: {low} to {high})"
    if low or high:
        return f"at least {low} (95%)" if low else f"at most {high} (95%)"
    return "unknown, until both colours have been played"
