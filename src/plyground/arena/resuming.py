"""Resuming a run whose agents may have changed, so that a label never stands for two players."""

import json
import logging
import re
from collections.abc import Collection, Mapping
from typing import Any

from plyground.arena.records import RecordFormat
from plyground.core import folder
from plyground.core.errors import FileError, printable
from plyground.core.files import replaced
from plyground.rules.game import game_title

# `agents` has a label and an identity for each, and `agent_digests` a digest by label.
RENEWED = ("agents", "agent_digests", "rules")
_LOGGER = logging.getLogger(__name__)


def renew(log: folder.RunLog, settings: Mapping[str, Any], lines: RecordFormat[Any]) -> None:
    """Check the `RENEWED` settings of a resumed run, and set aside the games of changed agents."""
    saved, path = log.saved_settings, log.path.parent
    if saved.get("rules", settings["rules"]) != settings["rules"]:
        raise FileError(
            f"Cannot resume {path}: the rules of {game_title(settings['game'])} have changed "
            "since. Start again with --overwrite, or undo the change."
        )
    now, digests = dict(settings["agents"]), settings["agent_digests"]
    try:
        before, old_digests = dict(saved["agents"]), dict(saved.get("agent_digests", digests))
    except (LookupError, TypeError, ValueError):
        raise FileError(f"{path} is damaged: its settings make no sense.") from None
    if list(before) != list(now):
        raise FileError(
            f"Cannot resume {path} with changed settings: 'agents' was "
            f"{json.dumps(list(before))} and is now {json.dumps(list(now))}."
        )
    changed = [
        label
        for label, identity in now.items()
        if identity not in _meanings(str(before[label]))
        or digests.get(label) != old_digests.get(label)
    ]
    _set_aside(log, lines, changed)
    if digests and "agent_digests" not in saved:
        _LOGGER.warning("%s does not say what its agents' code was, so its games are kept.", path)
    # Last, so that a run that is killed meanwhile finds the same agents changed.
    log.rewrite_settings({**saved, **{key: settings[key] for key in RENEWED}})


def _meanings(identity: str) -> set[str]:
    """Release 0.1.0 named the shipped weights of every game for two, as in `weights=A+B`."""
    found = re.fullmatch(r"(.* weights=)(\d+)\+(\d+)", identity)
    return {identity, found[1] + found[2], found[1] + found[3]} if found else {identity}


def _set_aside(log: folder.Log, lines: RecordFormat[Any], changed: Collection[str]) -> None:
    if not changed:
        return
    is_old = bytes(not set(lines.agents(game)).isdisjoint(changed) for game, _ in lines.read(log))
    if not any(is_old):
        return
    aside = log.path.with_name(folder.SET_ASIDE)
    for target, wanted in ((aside, True), (log.path, False)):
        with replaced(target) as temporary, temporary.open("wb") as out, log.path.open("rb") as old:
            if wanted and aside.exists():
                with aside.open("rb") as earlier:
                    out.writelines(earlier)
            out.writelines(line for mark, line in zip(is_old, old, strict=False) if mark == wanted)
    _LOGGER.warning(
        "%s changed since the run began. Games to play again: %s. The old ones are in %s.",
        " and ".join(map(printable, changed)),
        f"{sum(is_old):,}",
        aside,
    )
