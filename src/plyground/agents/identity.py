"""What an agent is made of beyond its options: a user's code, models and programs."""

import ast
import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from plyground.agents.agent import Agent, Recipe
from plyground.agents.engine import EngineRecipe
from plyground.agents.users import UserObject, UserSource
from plyground.core.digests import survey
from plyground.core.errors import PlygroundError
from plyground.core.files import reporting
from plyground.core.imports import module_files, syntax_of, with_imports
from plyground.core.models import model_path
from plyground.core.snapshot import Snapshot, stamp
from plyground.core.user_code import load_name, split_user_spec


@contextmanager
def frozen_files(cast: Sequence[object]) -> Iterator[None]:
    """Within the block, the models and the code of these games and recipes stay as they are.

    A built-in recipe may name a `model`. A user's game, agent or value has a `source`.
    """
    sources = {}
    for path in set().union(*map(code_files, cast)):
        with reporting("read", path):
            if path.is_file():
                sources[str(path)] = path.read_bytes()
    models = {model for member in cast if (model := getattr(member, "model", None))}
    copies, originals = {}, {}
    with tempfile.TemporaryDirectory(prefix="plyground-", ignore_cleanup_errors=True) as folder:
        for number, model in enumerate(models):
            path = model_path(model)
            copies[model] = str(copy := Path(folder, str(number), path.name))
            with reporting("copy the model", path):
                originals[model] = path.absolute(), stamp(path)
                copy.parent.mkdir()
                shutil.copyfile(path, copy)
        try:
            with Snapshot(copies, sources, originals).applied():
                yield
        except PlygroundError as error:  # A message names the user's file, and not its copy.
            for model, copied in copies.items():
                error.args = (str(error).replace(copied, str(originals[model][0])),)
            raise


def code_files(member: object) -> set[Path]:
    """The user's own Python files behind a game or a recipe."""
    if not (source := getattr(member, "source", None)):
        return with_imports(survey(member).files)
    beside = _folder_of(source)
    return with_imports([Path(source)] if beside else module_files(source), beside)


def agent_digest(recipe: Recipe, agent: Agent) -> str | None:
    """Text that changes with the user's part in an agent, or None if there is no such part.

    `agent` is newly built from `recipe`, so the data that it loaded counts too.
    """
    if isinstance(recipe, EngineRecipe):
        return _short(_file_digests(recipe.working_folder() / word for word in recipe.arguments()))
    source = getattr(recipe, "source", None)
    parts = [agent] if isinstance(recipe, UserObject | UserSource) else _functions(recipe, source)
    if not parts:
        return None
    beside = source and _folder_of(source)
    digest, files = survey(parts, beside)
    files = with_imports(files, beside) | (code_files(recipe) if source else set())
    if beside:  # The survey covers it, and leaves out the other agents that it may hold.
        files.discard(Path(str(source)))
    elif installed := getattr(sys.modules.get(source or ""), "__file__", None):
        files.add(Path(installed))
    trees = (ast.dump(syntax_of(path) or ast.Pass()) for path in files)
    return _short([digest, *sorted(trees)])


def _folder_of(source: str) -> Path | None:
    return Path(source).parent if source.endswith(".py") else None


def _functions(recipe: Recipe, source: str | None) -> list[object]:
    """Those of the user's that a built-in agent's options hold or name, such as a value."""
    options = list(vars(recipe).values())
    specs = [split_user_spec(option) for option in options if isinstance(option, str)]
    named = [load_name(*spec[:2]) for spec in specs if spec and spec[0] == source]
    return [*filter(callable, options), *named]


def _file_digests(words: Iterable[Path]) -> Iterator[str]:
    for path in words:
        with reporting("read", path):
            if path.is_file():
                with path.open("rb") as file:
                    yield hashlib.file_digest(file, "sha256").hexdigest()


def _short(texts: Iterable[str]) -> str:
    return hashlib.sha256(ascii(list(texts)).encode()).hexdigest()[:16]
