"""python -m server [port]: prints the address once it listens, and ends when its standard input closes."""

import os
import socket
import sys
import threading
import warnings

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from langgraph.errors import InvalidUpdateError

from . import run_routes, store_routes, thread_routes

# Raised for each tool that takes a `ToolRuntime`, in a run that has a context.
warnings.filterwarnings("ignore", "Pydantic serializer warnings")

app = FastAPI()
app.include_router(thread_routes.router)
app.include_router(run_routes.router)
app.include_router(store_routes.router)


@app.exception_handler(RequestValidationError)
def refuse(_: Request, error: RequestValidationError) -> JSONResponse:
    detail = "; ".join(f"{'.'.join(map(str, issue['loc']))}: {issue['msg']}" for issue in error.errors())
    return JSONResponse({"detail": detail}, 422)


@app.exception_handler(TypeError)
@app.exception_handler(ValueError)
@app.exception_handler(InvalidUpdateError)
def fail(_: Request, error: Exception) -> JSONResponse:
    """What the library raises for state that it cannot take. Specs provoke these, so they stay out of the log."""
    return JSONResponse({"detail": f"{type(error).__name__}: {error}"}, 500)


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


threading.Thread(target=end_with_parent, daemon=True).start()
listener = socket.create_server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=75)).run([listener])
