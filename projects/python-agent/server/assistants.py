"""The graphs that are served: the `GRAPHS` of every module in `graphs/`."""

import importlib
import pkgutil
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from fastapi import HTTPException
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore

import graphs

# LangGraph's servers derive the id of a graph's default assistant from its name, in this namespace.
ASSISTANT_NAMESPACE = UUID("6ba7b821-9dad-11d1-80b4-00c04fd430c8")

checkpointer = InMemorySaver()
store = InMemoryStore()


@dataclass(frozen=True)
class Assistant:
    assistant_id: str
    graph_id: str
    graph: Pregel[Any, Any, Any, Any]


def _assistant(name: str, graph: Any) -> Assistant:
    compiled = graph.compile() if isinstance(graph, StateGraph) else graph
    served = compiled.copy({"checkpointer": checkpointer, "store": store})
    return Assistant(str(uuid5(ASSISTANT_NAMESPACE, name)), name, served)


ASSISTANTS = [
    _assistant(name, graph)
    for module in pkgutil.iter_modules(graphs.__path__, "graphs.")
    for name, graph in getattr(importlib.import_module(module.name), "GRAPHS", {}).items()
]


def find_assistant(name_or_id: str) -> Assistant:
    for assistant in ASSISTANTS:
        if name_or_id in (assistant.graph_id, assistant.assistant_id):
            return assistant
    raise HTTPException(422, f"Invalid assistant: '{name_or_id}' is neither an assistant's UUID nor a graph.")
