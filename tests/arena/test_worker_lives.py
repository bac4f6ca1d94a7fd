"""No process of a run holds up its owner's exit, or outlives it."""

import os
import subprocess
import sys
import time

import loky
import psutil

from plyground import match
from plyground.core.processes import kill_tree

# A match of this pattern holds the GIL for good, so no thread of that process can act.
STUCK = """
import os, re

def play(state):
    print(os.getpid(), flush=True)
    re.match(r"(a+)+b", "a" * 99)
"""


def has_ended(pid):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    kill_tree(pid)
    return False


def test_an_executors_worker_can_exit_while_it_holds_a_seat():
    pool = loky.ProcessPoolExecutor(1)
    worker = pool.submit(os.getpid).result()
    match("tictactoe", lambda state: state.legal_moves[0], "random", games=2, executor=pool)
    held = [child.pid for child in psutil.Process(worker).children()]
    pool.shutdown(wait=False)
    assert held
    assert all(map(has_ended, [worker, *held]))


def test_an_agent_stuck_in_native_code_goes_with_its_killed_parent(tmp_path):
    (tmp_path / "stuck.py").write_text(STUCK)
    words = "match", "tictactoe", "stuck.py:play", "random", "--jobs=1"
    with subprocess.Popen(
        [sys.executable, "-m", "plyground", *words], cwd=tmp_path, stderr=subprocess.PIPE
    ) as command:
        agent = int(next(line for line in command.stderr if line.strip().isdigit()))
        command.kill()
    assert has_ended(agent)
