"""Where the server keeps what is its user's alone, and the token that lets that user in."""

import hmac
import os
import re
import secrets
import threading
import urllib.parse
from pathlib import Path

import filelock
import platformdirs

from plyground.core.errors import FileError, SpecError
from plyground.core.files import read_text_file, replaced, reporting

_TOKEN = re.compile(r"[!-~]{1,1000}")


def private_folder() -> Path:
    """Only the user can enter it."""
    data = os.environ.get("PLYGROUND_DATA") or platformdirs.user_data_dir("plyground")
    folder = Path(data) / "web"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    except OSError as error:
        raise FileError(
            f"Cannot keep games in {folder}: {error.strerror}. "
            "Set PLYGROUND_DATA to another folder."
        ) from error
    return folder


def access_token(folder: Path) -> str:
    """It is made once, so that an open page outlasts a restart."""
    if given := os.environ.get("PLYGROUND_TOKEN", "").strip():
        if not _TOKEN.fullmatch(given):
            raise SpecError("PLYGROUND_TOKEN may hold only ASCII letters, digits and punctuation.")
        return given
    path = folder / "token"
    with reporting("write", path), filelock.FileLock(folder / "token.lock", mode=0o600):
        if not (path.exists() and _TOKEN.fullmatch(token := read_text_file(path).strip())):
            token = secrets.token_hex(24)
            with replaced(path) as temporary:
                temporary.write_text(f"{token}\n", "utf-8")
        path.chmod(0o600)
    return token


class Ticket:
    """What the browser is started with in place of the token, and exchanges for it once.

    Other accounts can read a program's arguments for as long as it runs.
    """

    def __init__(self) -> None:
        self.text, self._used = secrets.token_hex(24), threading.Lock()

    def redeem(self, given: str) -> bool:
        return matches(given, self.text) and self._used.acquire(blocking=False)


def page_path(token: str) -> str:
    return f"/?{urllib.parse.urlencode({'token': token})}"


def signature(token: str, subject: str) -> str:
    """What a link carries in place of the token. It opens that one subject."""
    return hmac.digest(token.encode(), subject.encode(), "sha256").hex()


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
