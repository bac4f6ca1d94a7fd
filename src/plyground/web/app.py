"""The JSON API, which docs/web-api.md describes, and the page's own files."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import plyground
from plyground.core.errors import PlygroundError, describe_exception, printable
from plyground.web.access import Ticket, page_path
from plyground.web.errors import Refusal
from plyground.web.guard import Guard


def create_app(routers: Sequence[APIRouter], token: str, ticket: Ticket) -> FastAPI:
    # FastAPI's own pages of documentation would load from the internet.
    app = FastAPI(title="Plyground", version=plyground.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    for kind in (PlygroundError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(Exception, _fail)
    for router in routers:
        app.include_router(router)

    @app.get("/enter", include_in_schema=False)
    def enter(given: Annotated[str, Query(alias="ticket")] = "") -> RedirectResponse:
        return RedirectResponse(page_path(token) if ticket.redeem(given) else "/", 303)

    # Windows may have another type on record, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refuse(request: Request, error: Exception) -> JSONResponse:
    status, message = error.status if isinstance(error, Refusal) else 400, str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))[:100]
        status, message = (
            422,
            f"{place or 'The request'}: {first['msg'].removeprefix('Value error, ')}.",
        )
    elif isinstance(error, HTTPException):
        status, message = error.status_code, f"{error.detail}."
    return JSONResponse({"error": printable(message)}, status)


def _fail(request: Request, error: Exception) -> JSONResponse:
    message = f"The server failed, and its terminal says more: {describe_exception(error)}."
    return JSONResponse({"error": printable(message)}, 500)
