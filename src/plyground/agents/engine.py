"""An outside engine: a program that is spoken to in lines, and that may hang, die or babble."""

import collections
import contextlib
import os
import queue
import shlex
import shutil
import subprocess
import threading
import time
import weakref
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ClassVar

from plyground.agents.agent import Preparing
from plyground.agents.builtin import BuiltinRecipe
from plyground.core.errors import AgentError, Interrupted, SpecError, excerpt, printable
from plyground.core.options import option
from plyground.core.processes import OWN_GROUP, Watchdog, deaf_to_ctrl_c, kill_tree
from plyground.core.threads import POLL_SECONDS, StopFlag
from plyground.rules.two_player import check_unfinished

MAX_LINE_BYTES = 2**20
_ERROR_BYTES, _ERROR_SECONDS = 500, 1.0  # Of standard error: the end that is kept, and the wait.
_LINES_AHEAD = 64  # An engine that says more than is read must wait.


@dataclass(frozen=True)
class EngineRecipe(BuiltinRecipe):
    """The engine is a process already, so its agent runs in a thread as a built-in one does."""

    READY: ClassVar = False

    command: str | None = option(
        None, "The program and its arguments. No shell reads it. Required."
    )
    timeout: float = option(60.0, "Seconds to wait for an answer.", (0.01, 86_400))
    folder: str | None = option(None, "The folder to run it in. Default: the current one.")

    def working_folder(self) -> Path:
        folder = Path(os.path.expanduser(self.folder or "")).absolute()  # noqa: PTH111
        if not os.path.isdir(folder):  # noqa: PTH112
            raise SpecError(f"There is no folder {excerpt(self.folder, 200)} to run an engine in.")
        return folder

    def arguments(self) -> list[str]:
        """The program is looked for in `folder` first."""
        try:
            words = shlex.shlex(self.command or "", posix=True)
            words.whitespace_split, words.commenters = True, ""
            words.escape = "" if os.name == "nt" else "\\"  # There a backslash parts folders.
            program, *rest = words
        except ValueError:
            raise SpecError(
                f"command must be a program and its arguments, not {excerpt(self.command)}."
            ) from None
        program = os.path.expanduser(program)  # noqa: PTH111
        beside = self.folder and shutil.which(str(self.working_folder() / program))
        if not (path := beside or shutil.which(program)):
            raise SpecError(f"There is no program {excerpt(program, 200)}. Give its whole path.")
        return [str(Path(path).absolute()), *rest]


class Engine:
    """A running engine. Its methods raise `AgentError`, worded to follow the agent's name."""

    def __init__(self, arguments: list[str], folder: Path, timeout: float, stop: StopFlag) -> None:
        self._timeout, self._stop, self._deadline = timeout, stop, 0.0
        self._lines = queue.Queue[bytes](_LINES_AHEAD)
        try:
            with deaf_to_ctrl_c():  # An engine that died of it would seem to have forfeited.
                self._process = subprocess.Popen(
                    arguments,
                    bufsize=0,
                    cwd=folder,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    creationflags=OWN_GROUP,
                )
        except OSError as error:
            raise SpecError(f"Cannot run {arguments[0]}: {error.strerror or error}.") from error
        ended = threading.Event()
        self.close = weakref.finalize(self, _end, self._process, Watchdog(self._process.pid), ended)
        reading = self._process.stdout, self._lines, ended
        threading.Thread(target=_read, args=reading, daemon=True).start()
        self._errors = collections.deque[int](maxlen=_ERROR_BYTES)
        keeping = self._process.stderr, self._errors
        self._keeper = threading.Thread(target=_keep_end, args=keeping, daemon=True)
        self._keeper.start()

    def last_words(self) -> str:
        """The end of its standard error in one line, once it is closed."""
        self._keeper.join(_ERROR_SECONDS)
        kept = bytes(self._errors.copy())
        lines = filter(None, map(str.strip, kept.decode(errors="replace").splitlines()))
        return printable("..." * (len(kept) == _ERROR_BYTES) + " | ".join(lines))

    def send(self, line: str) -> None:
        """Say a line. Whatever is awaited next must come within the timeout."""
        self._deadline = time.monotonic() + self._timeout
        assert self._process.stdin
        try:
            self._process.stdin.write(f"{line}\n".encode())
        except OSError:
            raise AgentError("has an engine that ended") from None

    def receive(self) -> str:
        if (line := self.receive_before(self._deadline)) is None:
            raise AgentError(f"has an engine that gave no answer in {self._timeout:g} s")
        return line

    def receive_before(self, deadline: float) -> str | None:
        """The next line, or None once `time.monotonic` has passed the deadline."""
        while (left := deadline - time.monotonic()) > 0:
            if self._stop:
                raise Interrupted(None)
            with contextlib.suppress(queue.Empty):
                line = self._lines.get(timeout=min(left, POLL_SECONDS))
                if not line.endswith(b"\n"):
                    what = "sent a line of over 1 MB" if len(line) == MAX_LINE_BYTES else "ended"
                    raise AgentError(f"has an engine that {what}")
                return line.decode(errors="replace").strip()
        return None


def nonsense(answer: str, question: str) -> AgentError:
    return AgentError(f"has an engine that answered {excerpt(answer)} to '{question}'")


def _read(output: IO[bytes], lines: "queue.Queue[bytes]", ended: threading.Event) -> None:
    with open(output.fileno(), "rb", closefd=False) as buffered, output:
        line = b"\n"
        while line.endswith(b"\n") and not ended.is_set():
            line = buffered.readline(MAX_LINE_BYTES)
            while not ended.is_set():
                with contextlib.suppress(queue.Full):
                    lines.put(line, timeout=POLL_SECONDS)
                    break


def _keep_end(output: IO[bytes], kept: collections.deque[int]) -> None:
    """It is read all the time, because an engine would wait for ever at a full pipe."""
    with output:
        while data := output.read(2**16):
            kept.extend(data[-_ERROR_BYTES:])


def _end(process: "subprocess.Popen[bytes]", watchdog: Watchdog, ended: threading.Event) -> None:
    ended.set()
    kill_tree(process.pid)
    watchdog.close()
    process.wait()
    assert process.stdin
    process.stdin.close()


class EngineAgent(Preparing):
    """It starts its engine when one is needed, and ends it after any fault."""

    def __init__(self, recipe: EngineRecipe, game: Any, stop: StopFlag) -> None:
        self._launch = recipe.arguments(), recipe.working_folder(), recipe.timeout, stop
        self._game = game
        self._engine: Engine | None = None
        self._failure: AgentError | None = None

    @abstractmethod
    def greet(self, engine: Engine) -> None:
        """Wait until a new engine is ready."""

    @abstractmethod
    def ask(self, engine: Engine, state: Any) -> str: ...

    def prepare(self, state: Any) -> None:
        """An engine that fails to start forfeits at its first move, and not here."""
        self._failure = None
        try:
            self._running()
        except AgentError as error:
            self._failure = error

    def choose(self, state: Any) -> str:
        check_unfinished(state, self._game)
        failure, self._failure = self._failure, None
        if failure:
            raise failure
        engine = self._running()
        with self._ending_at_a_fault(engine):
            return self.ask(engine, state)

    def close(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.close()

    def _running(self) -> Engine:
        if not (engine := self._engine):
            engine = self._engine = Engine(*self._launch)
            with self._ending_at_a_fault(engine):
                self.greet(engine)
        return engine

    @contextlib.contextmanager
    def _ending_at_a_fault(self, engine: Engine) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.close()
            if isinstance(error, AgentError) and (words := engine.last_words()):
                raise AgentError(f"{error} (standard error: {words})") from None
            raise
