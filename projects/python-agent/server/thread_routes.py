"""The routes of threads, their state and their graph."""

from typing import Any
from uuid import uuid4

from fastapi import APIRouter, HTTPException, Response

from .assistants import checkpointer, find_assistant
from .bodies import HistorySearch, NewThread, StateRequest, StateUpdate, ThreadPatch, ThreadSearch
from .threads import THREADS, KnownThread, Thread
from .wire import respond, thread_state

router = APIRouter()


@router.post("/threads")
async def create_thread(body: NewThread) -> Response:
    thread_id = str(body.thread_id or uuid4())
    if thread_id in THREADS and body.if_exists == "raise":
        raise HTTPException(409, f"Thread with ID {thread_id} already exists")
    return respond(await THREADS.setdefault(thread_id, Thread(thread_id, body.metadata)).describe())


@router.post("/threads/search")
async def search_threads(body: ThreadSearch) -> Response:
    rows = [
        await thread.describe()
        for thread in sorted(THREADS.values(), key=lambda thread: thread.updated_at, reverse=True)
        if body.metadata.items() <= thread.metadata.items() and (body.ids is None or thread.thread_id in body.ids)
    ]
    page = [row for row in rows if body.status in (None, row["status"])][body.offset :][: body.limit]
    return respond([{key: row.get(key) for key in body.select or row} for row in page])


@router.get("/threads/{thread_id}")
async def get_thread(thread: KnownThread) -> Response:
    return respond(await thread.describe())


@router.patch("/threads/{thread_id}")
async def patch_thread(thread: KnownThread, body: ThreadPatch) -> Response:
    thread.patch(body.metadata)
    return respond(await thread.describe())


@router.delete("/threads/{thread_id}", status_code=204)
async def delete_thread(thread: KnownThread) -> None:
    for run in thread.active_runs:
        run.cancel("rollback")
    del THREADS[thread.thread_id]
    checkpointer.delete_thread(thread.thread_id)


@router.get("/threads/{thread_id}/state")
async def get_state(thread: KnownThread, subgraphs: bool = False) -> Response:
    return respond(thread_state(await thread.state({}, subgraphs)))


@router.get("/threads/{thread_id}/state/{checkpoint_id}")
async def get_state_at(thread: KnownThread, checkpoint_id: str, subgraphs: bool = False) -> Response:
    return respond(thread_state(await thread.state({"checkpoint_id": checkpoint_id}, subgraphs)))


@router.post("/threads/{thread_id}/state/checkpoint")
async def get_state_in(thread: KnownThread, body: StateRequest) -> Response:
    return respond(thread_state(await thread.state(body.checkpoint, body.subgraphs)))


@router.post("/threads/{thread_id}/state")
async def update_state(thread: KnownThread, body: StateUpdate) -> Response:
    if thread.active_runs:
        raise HTTPException(409, "Thread is busy with a running job. Cannot update state.")
    if thread.graph is None:
        raise HTTPException(400, f"Thread '{thread.thread_id}' has no assigned graph ID.")
    config = await thread.graph.aupdate_state(thread.config(body.checkpoint), body.values, body.as_node)
    thread.patch({})
    return respond({"checkpoint": config["configurable"]})


@router.post("/threads/{thread_id}/history")
async def get_history(thread: KnownThread, body: HistorySearch) -> Response:
    if thread.graph is None:
        return respond([])
    # It reaches the library as it came, so the id has to be under `configurable`.
    before: Any = body.before
    states = thread.graph.aget_state_history(thread.config({}), limit=body.limit, before=before, filter=body.metadata)
    return respond([thread_state(state) async for state in states])


@router.get("/assistants/{assistant_id}")
async def get_assistant(assistant_id: str) -> Response:
    assistant = find_assistant(assistant_id)
    return respond({"assistant_id": assistant.assistant_id, "graph_id": assistant.graph_id})


@router.get("/assistants/{assistant_id}/graph")
async def get_graph(assistant_id: str) -> Response:
    drawing = await find_assistant(assistant_id).graph.aget_graph()
    return respond(drawing.to_json())
