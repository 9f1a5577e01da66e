"""One run of a graph, from the queue to its last event."""

import asyncio
import copy
from typing import Any, Literal
from uuid import uuid4

from fastapi import HTTPException
from langgraph.types import Command, Send

from .assistants import checkpointer, find_assistant
from .bodies import Json, NewRun
from .event_log import EventLog
from .wire import now

CancelAction = Literal["interrupt", "rollback"]


class Run:
    def __init__(self, thread_id: str, body: NewRun) -> None:
        self.run_id = str(uuid4())
        self.thread_id = thread_id
        self.body = body
        self.assistant = find_assistant(body.assistant_id)
        self.config, self.context = self._settings()
        self.status = "pending"
        self.created_at = now()
        self.events = EventLog()
        self.cancelled_as: CancelAction | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def is_active(self) -> bool:
        return self.status in ("pending", "running")

    def describe(self) -> Json:
        given = self.body.model_dump(include={"input", "command", "stream_mode", "interrupt_before", "interrupt_after"})
        return {
            "run_id": self.run_id,
            "thread_id": self.thread_id,
            "assistant_id": self.assistant.assistant_id,
            "status": self.status,
            "created_at": self.created_at,
            "metadata": self.body.metadata,
            "multitask_strategy": self.body.multitask_strategy,
            "kwargs": {**given, "config": self.config, "context": self.context, "durability": self.body.durability},
        }

    def start(self, turn: asyncio.Lock) -> None:
        self._task = asyncio.create_task(self._execute(turn))
        self._task.add_done_callback(self._finish)

    def cancel(self, action: CancelAction) -> None:
        if self._task and not self.cancelled_as:
            self.cancelled_as = action
            self._task.cancel()

    def _settings(self) -> tuple[Json, Json]:
        """`configurable` and `context` are one thing under two names."""
        body = self.body
        configurable = body.config.get("configurable") or {}
        if configurable and body.context:
            raise HTTPException(400, "Cannot specify both configurable and context. Prefer setting context alone.")
        context = body.context or configurable
        ids = {
            "run_id": self.run_id,
            "thread_id": self.thread_id,
            "graph_id": self.assistant.graph_id,
            "assistant_id": self.assistant.assistant_id,
        }
        config = {
            **body.config,
            "configurable": {**context, **body.checkpoint, **ids, "__after_seconds__": 0},
            "metadata": {**body.config.get("metadata", {}), **body.metadata, **ids},
        }
        return config, context

    async def _execute(self, turn: asyncio.Lock) -> None:
        async with turn:
            self.status = "running"
            self.events.add("metadata", {"run_id": self.run_id, "attempt": 1})
            try:
                await self._stream()
            finally:
                if self.cancelled_as == "rollback":
                    self._erase_checkpoints()

    async def _stream(self) -> None:
        body = self.body
        asked = {mode.removesuffix("-tuple") for mode in body.stream_mode}
        graph: Any = self.assistant.graph
        async for part in graph.astream(
            _command(body.command) if body.command else copy.deepcopy(body.input),
            copy.deepcopy(self.config),
            context=self.context,
            stream_mode=[*asked | {"updates"}],
            subgraphs=body.stream_subgraphs,
            interrupt_before=body.interrupt_before,
            interrupt_after=body.interrupt_after,
            durability=body.durability,
        ):
            namespace, mode, data = part if body.stream_subgraphs else ((), *part)
            if mode in asked:
                self.events.add("|".join((mode, *namespace)), data)
            elif data.get("__interrupt__"):
                # A question is sent whatever the modes. A breakpoint, whose list is empty, is not.
                self.events.add("|".join(("values", *namespace)), data)

    def _finish(self, task: asyncio.Task[None]) -> None:
        if task.cancelled():
            self.status = "interrupted"
            name = "UserRollback" if self.cancelled_as == "rollback" else "UserInterrupt"
            self.events.add("error", {"error": name, "message": "User interrupted the run"})
        elif error := task.exception():
            self.status = "error"
            self.events.add("error", error)
        else:
            self.status = "success"
        self.events.close()

    def _erase_checkpoints(self) -> None:
        thread: Any = {"configurable": {"thread_id": self.thread_id}}
        for saved in list(checkpointer.list(thread, filter={"run_id": self.run_id})):
            place = saved.config["configurable"]
            del checkpointer.storage[self.thread_id][place["checkpoint_ns"]][place["checkpoint_id"]]


def _command(command: Json) -> Command[Any]:
    goto = command.get("goto") or []
    targets = [
        target if isinstance(target, str) else Send(target["node"], target["input"])
        for target in (goto if isinstance(goto, list) else [goto])
    ]
    return Command(resume=command.get("resume"), update=copy.deepcopy(command.get("update")), goto=targets)
