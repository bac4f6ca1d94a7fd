"""Agents that the test server is started with."""

import sys
import time


def waiting(state):
    """It says that it has begun, and then moves only when the test lets it."""
    sys.plyground_gate.begun.release()
    while not sys.plyground_gate.open:
        time.sleep(0.01)
    return state.legal_moves[0]


def failing(state):
    raise ValueError("<b>broken</b>")


def resigning(state):
    return "resign"
