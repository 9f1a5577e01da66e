"""The library's objects, as JSON."""

import dataclasses
import json
from datetime import UTC, datetime
from typing import Any

from fastapi import Response
from langchain_core.runnables import RunnableConfig
from langgraph.types import PregelTask, Send, StateSnapshot
from pydantic import BaseModel

from .bodies import Json


def dumps(value: Any) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"))


def respond(value: Any) -> Response:
    return Response(dumps(value), media_type="application/json")


def now() -> str:
    return datetime.now(UTC).isoformat()


def thread_state(snapshot: StateSnapshot) -> Json:
    return {
        "values": snapshot.values,
        "next": snapshot.next,
        "tasks": [_task(task) for task in snapshot.tasks],
        "interrupts": snapshot.interrupts,
        "metadata": snapshot.metadata,
        "created_at": snapshot.created_at,
        "checkpoint": _checkpoint(snapshot.config),
        "checkpoint_id": snapshot.config["configurable"].get("checkpoint_id"),
        "parent_checkpoint": _checkpoint(snapshot.parent_config),
    }


def _task(task: PregelTask) -> Json:
    child = task.state
    return {
        **task._asdict(),
        "state": thread_state(child) if isinstance(child, StateSnapshot) else None,
        "checkpoint": child["configurable"] if isinstance(child, dict) else None,
    }


def _checkpoint(config: RunnableConfig | None) -> Json | None:
    place = config["configurable"] if config else {}
    if not place.get("checkpoint_id"):
        return None
    return {
        key: place[key] for key in ("thread_id", "checkpoint_ns", "checkpoint_id", "checkpoint_map") if key in place
    }


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, BaseException):
        return {"error": type(value).__name__, "message": str(value)}
    if isinstance(value, Send):
        return {"node": value.node, "input": value.arg}
    if isinstance(value, set | frozenset):
        return list(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return str(value)
