"""A report's page lists the files that were written with it. Only those are replaced or removed."""

import re
from pathlib import Path
from urllib.parse import unquote

_LIST = re.compile(rb'<meta name="plyground-files" content="([^"]*)">')


def listed_files(page: Path) -> list[Path]:
    """The report's files that exist, with the page last. A page that is not ours has none."""
    listed = _LIST.search(page.read_bytes()) if page.is_file() else None
    if not listed:
        return []
    names = {unquote(name) for name in listed[1].split()}
    beside = [path for path in page.parent.iterdir() if path.name.startswith(f"{page.stem}-")]
    own = [*sorted(beside), page]
    return [path for path in own if path.name in names and path.is_file()]
