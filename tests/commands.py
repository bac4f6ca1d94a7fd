"""Running a command in this process."""

import json

from typer.testing import CliRunner

from plyground.cli.main import app


def run(*words, stdin=None):
    return CliRunner().invoke(
        app, [str(word) for word in words], input=stdin, catch_exceptions=False
    )


def data(command, *words, stdin=None):
    result = run(command, "--json", *words, stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
