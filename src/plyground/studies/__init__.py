"""The experiments. Each is a script over the public API, to be read and copied."""

NAMES = (
    "snake",
    "chain",
    "evolution",
    "forest",
    "tictactoe",
    "santorini",
    "gods",
    "leaderboard",
    "learn",
)
