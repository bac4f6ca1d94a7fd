"""Requests that must succeed."""


def post(api, path, **body):
    answer = api.post(path, json=body)
    assert answer.is_success, answer.text
    return answer.json()


def get(api, path, **query):
    answer = api.get(path, params=query)
    assert answer.is_success, answer.text
    return answer.json()


def new(api, game="tictactoe", *steps, **options):
    """The path of a new game in which these steps were made."""
    path = f"games/{post(api, 'games', game=game, **options)['id']}"
    if steps:
        post(api, f"{path}/steps", steps=steps)
    return path


def named(api, title):
    """What requests call the game with this title."""
    return next(entry["name"] for entry in get(api, "menu") if entry["title"] == title)
