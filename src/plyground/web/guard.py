"""What keeps other sites' pages from using the server, and large requests from burdening it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyground.web.models import MAX_BODY_BYTES

# Any other name could be a stranger's, made to resolve to this computer.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _POLICY)
                headers["X-Content-Type-Options"], headers["Cache-Control"] = "nosniff", "no-cache"
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_policy)


def _refusal(headers: Headers, path: str) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return 403, "This server answers only as 127.0.0.1 or localhost."
    # A link from another site may open the page, but nothing more.
    foreign = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign or headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return 403, "This server answers only its own page."
    if "transfer-encoding" in headers:
        return 411, "A request must give its Content-Length."
    length = headers.get("content-length", "0")
    if not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_BODY_BYTES):
        return 413, f"A request may hold at most {MAX_BODY_BYTES // 2**20} MB."
    return None
