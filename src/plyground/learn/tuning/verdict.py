"""What a final test found, in the same words for the terminal, a report and the page."""

from plyground.core.figures import elo_text, interval_text, mean_decimals, share
from plyground.learn.tuning.judges import DuelJudge, FinalTest

UNTESTED = "The run has not reached its final test, so no gain has been measured."


def verdict(test: FinalTest, unit: str) -> list[str]:
    """The scores, the gain, and what follows from them."""
    return [*(_in_elo if unit == DuelJudge.unit else _in_points)(test), _conclusion(test)]


def _in_elo(test: FinalTest) -> tuple[str, str]:
    return (
        f"In {_games(test)} the tuned agent scored {share(test.score)} against the start.",
        f"Gain in Elo: {elo_text(test.gain, test.ci95)}.",
    )


def _in_points(test: FinalTest) -> tuple[str, str]:
    digits = mean_decimals(max(abs(test.score), abs(test.start_score)))
    return (
        f"In {_games(test)} each, the tuned agent scored {test.score:z,.{digits}f} "
        f"and the start {test.start_score:z,.{digits}f}.",
        f"Gain in points: {test.score - test.start_score:+z,.{digits}f} "
        f"(95%: {interval_text(test.ci95, digits)}).",
    )


def _games(test: FinalTest) -> str:
    return f"{test.test_games:,} fresh game{'s' * (test.test_games != 1)}"


def _conclusion(test: FinalTest) -> str:
    if test.start_leads:
        return "Tuning found nothing better, so the agent to use keeps the start's weights."
    if test.ci95[0] is not None and test.ci95[0] > 0:
        return "The tuned agent is better."
    if test.ci95 == (None, None):
        return "Too few games differed to give an interval."
    return "The gain may be luck. More time may tell: go on with --resume."
