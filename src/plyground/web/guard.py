"""What keeps other accounts and other sites' pages out, and large requests from burdening it."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plyground.core.files import MAX_TEXT_BYTES
from plyground.web.access import matches

MAX_BODY_BYTES = 4 * 2**20
MAX_RECORD_BODY_BYTES = 3 * MAX_TEXT_BYTES  # A file grows when it is quoted in JSON.
# Any other name could be a stranger's, made to resolve to this computer.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Content-Security-Policy", _POLICY)
                headers["X-Content-Type-Options"], headers["Cache-Control"] = "nosniff", "no-cache"
                headers["Referrer-Policy"] = "same-origin"
                if message["status"] == 401:
                    headers["WWW-Authenticate"] = "Bearer"
            await send(message)

        refusal = _refusal(scope, self._token) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_policy)


def _refusal(scope: Scope, token: str) -> tuple[int, str] | None:
    headers, path = Headers(scope=scope), scope["path"]
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return 403, "This server answers only as 127.0.0.1 or localhost."
    # A link from another site may open the page, but nothing more.
    foreign = path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if foreign or headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower():
        return 403, "This server answers only its own page."
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if path.startswith("/api/") and not (scheme.lower() == "bearer" and matches(given, token)):
        return 401, (
            "This server needs its token. Open the address that 'plyground serve' printed. "
            "A script sends the header 'Authorization: Bearer TOKEN'."
        )
    if "transfer-encoding" in headers:
        return 411, "A request must give its Content-Length."
    length = headers.get("content-length", "0")
    most = MAX_RECORD_BODY_BYTES if path.startswith("/api/records") else MAX_BODY_BYTES
    if not (length.isdecimal() and len(length) < 10 and int(length) <= most):
        return 413, f"This request may hold at most {most // 2**20} MB."
    return None
