"""What a worker keeps between batches: its agents, and its process for plain Python.

Each thread has its own, since an agent plays one game at a time.
"""

import threading
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

_Member = TypeVar("_Member")


class _Held(NamedTuple):
    member: Any
    close: Callable[[Any], None] | None


class Roster:
    """Members by name. They belong to an `owner`, which is the id of a run or of an arena."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, int], dict[str, _Held]] = {}  # By owner and thread.

    def kept(
        self,
        owner: str,
        name: str,
        make: Callable[[], _Member],
        close: Callable[[_Member], None] | None = None,
    ) -> _Member:
        """This thread's member of that name, which is made at its first use."""
        thread = threading.get_ident()
        for other, holder in list(self._entries):
            if holder == thread and other != owner:  # Nobody tells another process of a run's end.
                _close(self._entries.pop((other, thread), {}))
        entries = self._entries.setdefault((owner, thread), {})
        if name not in entries:
            entries[name] = _Held(make(), close)
        member: _Member = entries[name].member
        return member

    def keep_only(self, owner: str, names: Collection[str]) -> None:
        """Let go of this thread's other members."""
        entries = self._entries.get((owner, threading.get_ident()), {})
        _close({name: entries.pop(name) for name in list(entries) if name not in names})

    def dismiss(self, owner: str) -> None:
        """Let go of all that the threads of this process keep for an owner."""
        for key in list(self._entries):
            if key[0] == owner:
                _close(self._entries.pop(key, {}))


AGENTS, HOSTS = Roster(), Roster()


def _close(entries: dict[str, _Held]) -> None:
    for member, close in list(entries.values()):
        if close:
            close(member)
