"""Agents that the test server is started with."""

import os
import time
from pathlib import Path


def waiting(state, gate):
    """It says that it has begun, and then moves only when the test lets it."""
    Path(gate, "begun").write_text(str(os.getpid()))
    while not Path(gate, "open").exists():
        time.sleep(0.01)
    return state.legal_moves[0]


def failing(state):
    raise ValueError("<b>broken</b>")


def resigning(state):
    return "resign"


def exiting(state):
    os._exit(1)
