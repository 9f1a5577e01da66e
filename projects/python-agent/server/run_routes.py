"""The routes of runs."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Response
from fastapi.responses import StreamingResponse

from .bodies import NewRun
from .runs import CancelAction, Run
from .threads import KnownThread
from .wire import respond

router = APIRouter(prefix="/threads/{thread_id}/runs")


async def _find_run(thread: KnownThread, run_id: str) -> Run:
    for run in thread.runs:
        if run.run_id == run_id:
            return run
    raise HTTPException(404, "Run not found")


KnownRun = Annotated[Run, Depends(_find_run)]


def _stream(run: Run, last_id: int | None) -> Response:
    headers = {"content-location": f"/threads/{run.thread_id}/runs/{run.run_id}"}
    return StreamingResponse(run.events.follow(last_id), headers=headers, media_type="text/event-stream")


@router.post("")
async def create_run(thread: KnownThread, body: NewRun) -> Response:
    return respond(thread.add_run(body).describe())


@router.post("/stream")
async def stream_run(thread: KnownThread, body: NewRun) -> Response:
    return _stream(thread.add_run(body), -1)


@router.get("")
async def list_runs(thread: KnownThread, status: str | None = None, limit: int = 10) -> Response:
    return respond([run.describe() for run in reversed(thread.runs) if status in (None, run.status)][:limit])


@router.get("/{run_id}")
async def get_run(run: KnownRun) -> Response:
    return respond(run.describe())


@router.get("/{run_id}/stream")
async def join_run(run: KnownRun, last_event_id: Annotated[str, Header()] = "") -> Response:
    return _stream(run, int(last_event_id) if re.fullmatch(r"-1|\d+", last_event_id) else None)


@router.post("/{run_id}/cancel")
async def cancel_run(run: KnownRun, action: CancelAction = "interrupt") -> Response:
    if not run.is_active:
        raise HTTPException(404, "No matching runs to cancel.")
    run.cancel(action)
    return Response(status_code=202)
