"""The web app: a JSON API over live games and runs, and the page that uses it."""
