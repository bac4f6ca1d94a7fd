import ast
import importlib
from pathlib import Path

import plyground


def test_each_name_is_the_one_that_a_type_checker_sees():
    tree = ast.parse(Path(plyground.__file__).read_text("utf-8"))
    (block,) = (node for node in tree.body if isinstance(node, ast.If))
    homes = {alias.name: line.module for line in block.body for alias in line.names}
    assert sorted(homes) == sorted(plyground.__all__)
    for name, home in homes.items():
        assert getattr(plyground, name) is getattr(importlib.import_module(home), name)


def test_a_record_is_what_an_evaluation_gives_back(tmp_path):
    plyground.evaluate("2048", "random", games=1, out=tmp_path)
    assert [type(record) for record in plyground.load_records(tmp_path)] == [plyground.Record]
