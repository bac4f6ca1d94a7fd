"""Scores, shares and intervals as text, the same in the terminal and in a report."""

Ends = tuple[float | None, float | None]


def share(rate: float) -> str:
    """Rounding never makes some games look like none, or most like all."""
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}"


def score_text(score: float) -> str:
    """To six decimals, without the zeros at their end."""
    return f"{score:z,.6f}".rstrip("0").rstrip(".")


def mean_decimals(largest: float) -> int:
    """How many decimals tell mean scores of up to this size apart."""
    return 0 if largest >= 100 else 2 if largest >= 1 else 3


def interval_text(interval: Ends, decimals: int = 0) -> str:
    low, high = interval
    if low is None or high is None:
        return "unknown"
    return f"{low:z,.{decimals}f} to {high:z,.{decimals}f}"


def elo_text(elo: float | None, interval: Ends) -> str:
    low, high = (None if end is None else f"{round(end):+,}" for end in interval)
    if elo is not None:
        return f"{round(elo):+,} (95%: {low} to {high})"
    if low or high:
        return f"at least {low} (95%)" if low else f"at most {high} (95%)"
    return "unknown, until both colours have been played"
