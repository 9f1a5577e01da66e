"""Threads and their runs, in memory."""

import asyncio
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, HTTPException
from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import StateSnapshot

from .assistants import find_assistant
from .bodies import Json, NewRun
from .runs import Run
from .wire import now


class Thread:
    def __init__(self, thread_id: str, metadata: Json) -> None:
        self.thread_id = thread_id
        self.metadata = metadata
        self.created_at = self.updated_at = now()
        self._runs: list[Run] = []
        self._turn = asyncio.Lock()

    @property
    def runs(self) -> list[Run]:
        """Oldest first. A run is gone once it has been rolled back."""
        return [run for run in self._runs if run.is_active or run.cancelled_as != "rollback"]

    @property
    def active_runs(self) -> list[Run]:
        return [run for run in self._runs if run.is_active]

    @property
    def graph(self) -> Pregel[Any, Any, Any, Any] | None:
        """Only `graph_id` ties a thread to a graph. An `assistant_id` does not."""
        graph_id = self.metadata.get("graph_id")
        return find_assistant(graph_id).graph if graph_id else None

    def config(self, checkpoint: Json) -> RunnableConfig:
        return {"configurable": {"checkpoint_ns": "", **checkpoint, "thread_id": self.thread_id}}

    async def state(self, checkpoint: Json, subgraphs: bool = False) -> StateSnapshot:
        if self.graph is None:
            return StateSnapshot({}, (), self.config({}), None, None, None, (), ())
        return await self.graph.aget_state(self.config(checkpoint), subgraphs=subgraphs)

    async def describe(self) -> Json:
        state = await self.state({})
        return {
            "thread_id": self.thread_id,
            "metadata": self.metadata,
            "created_at": self.created_at,
            "updated_at": self.updated_at,
            "status": self._status(state),
            "values": state.values,
            "interrupts": {task.id: task.interrupts for task in state.tasks if task.interrupts},
        }

    def patch(self, metadata: Json) -> None:
        self.metadata = {**self.metadata, **metadata}
        self.updated_at = now()

    def add_run(self, body: NewRun) -> Run:
        run = Run(self.thread_id, body)
        strategy = body.multitask_strategy
        for earlier in self.active_runs:
            if strategy == "reject":
                raise HTTPException(409, "Thread is already running a task.")
            if strategy != "enqueue":
                earlier.cancel(strategy)
        self.patch({"graph_id": run.assistant.graph_id, "assistant_id": run.assistant.assistant_id})
        self._runs.append(run)
        run.start(self._turn)
        return run

    def _status(self, state: StateSnapshot) -> str:
        if self.active_runs:
            return "busy"
        if self.runs and self.runs[-1].status == "error":
            return "error"
        return "interrupted" if state.tasks else "idle"


THREADS: dict[str, Thread] = {}


async def _find_thread(thread_id: UUID) -> Thread:
    if str(thread_id) not in THREADS:
        raise HTTPException(404, f"Thread with ID {thread_id} not found")
    return THREADS[str(thread_id)]


KnownThread = Annotated[Thread, Depends(_find_thread)]
