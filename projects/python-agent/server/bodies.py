"""What each request may hold. LangChain's server checks bodies against its OpenAPI description, and answers 422."""

from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

Json = dict[str, Any]
Mode = Literal["values", "messages-tuple", "updates", "custom", "tasks", "checkpoints", "debug"]
Strategy = Literal["reject", "enqueue", "interrupt", "rollback"]


class NewThread(BaseModel):
    thread_id: UUID | None = None
    metadata: Json = {}
    if_exists: Literal["raise", "do_nothing"] = "raise"


class ThreadPatch(BaseModel):
    metadata: Json = {}


class ThreadSearch(BaseModel):
    metadata: Json = {}
    ids: list[str] | None = None
    status: Literal["idle", "busy", "interrupted", "error"] | None = None
    select: list[str] | None = None
    limit: int = Field(10, ge=1, le=1000)
    offset: int = Field(0, ge=0)


class HistorySearch(BaseModel):
    limit: int = Field(1, ge=1, le=1000)
    # An id as a string, which the JS server wants, is refused.
    before: Json | None = None
    metadata: Json | None = None


class StateRequest(BaseModel):
    checkpoint: Json
    subgraphs: bool = False


class StateUpdate(BaseModel):
    values: Json | list[Json] | None = None
    as_node: str | None = None
    checkpoint: Json = {}


class NewRun(BaseModel):
    assistant_id: str
    input: Any = None
    command: Json | None = None
    checkpoint: Json = {}
    config: Json = {}
    context: Json = {}
    metadata: Json = {}
    multitask_strategy: Strategy = "enqueue"
    stream_mode: list[Mode] = ["values"]
    stream_subgraphs: bool = False
    interrupt_before: Literal["*"] | list[str] | None = None
    interrupt_after: Literal["*"] | list[str] | None = None
    durability: Literal["sync", "async", "exit"] = "async"


class ItemSearch(BaseModel):
    namespace_prefix: tuple[str, ...] = ()
    query: str | None = None
    filter: Json | None = None
    limit: int = 10
    offset: int = 0


class ItemAddress(BaseModel):
    namespace: tuple[str, ...]
    key: str


class NewItem(ItemAddress):
    value: Json
