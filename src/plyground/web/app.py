"""The JSON API, which docs/web-api.md describes, and the page's own files."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import plyground
from plyground.core.errors import PlygroundError, printable
from plyground.web.errors import Refusal
from plyground.web.guard import Guard


def create_app(routers: Sequence[APIRouter], token: str) -> FastAPI:
    # FastAPI's own pages of documentation would load from the internet.
    app = FastAPI(title="Plyground", version=plyground.__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    for kind in (PlygroundError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    for router in routers:
        app.include_router(router)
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
