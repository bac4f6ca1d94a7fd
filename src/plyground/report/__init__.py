"""Looking back on games and runs: reviews, plots and reports."""
