"""What import-linter cannot see of the layout."""

import ast
import collections
import re
from pathlib import Path

import plyground
from plyground import catalog

SOURCE = Path(plyground.__file__).parent
# Studies are about particular games, and the catalog lists them all.
GENERAL = [
    "core",
    "rules",
    "search",
    "agents",
    "arena",
    "learn",
    "adapters",
    "api",
    "report",
    "web",
]
NAMES = re.compile("|".join([*catalog.BUILTIN_GAMES, "tic-tac-toe"]), re.IGNORECASE)


def strings_in(path):
    """Docstrings may give a game as an example."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in prose)
    return [node.value for node in constants if isinstance(node.value, str)]


def test_general_code_has_no_games_name_in_a_string():
    paths = [path for layer in GENERAL for path in (SOURCE / layer).rglob("*.py")]
    assert len(paths) > 100
    assert [(path.name, s) for path in paths for s in strings_in(path) if NAMES.search(s)] == []


def test_no_two_classes_share_a_name():
    texts = (path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    names = collections.Counter(n for t in texts for n in re.findall(r"(?m)^class (\w+)", t))
    assert [name for name, count in names.items() if count > 1] == []
