"""Graphs that stream something other than what they store, and the functional API."""

from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage
from langgraph.cache.memory import InMemoryCache
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.graph.message import push_message
from langgraph.types import CachePolicy, interrupt

from .parts import Graph, Node, knob, model, pause, say, says, sequence
from .scripted import Json, Reply


async def stream_chunks(pieces: list[Json], error: str = "") -> BaseMessage:
    return await model(lambda _: Reply(chunks=pieces, error=error)).ainvoke("")


async def chunks(_: MessagesState) -> Json:
    return {"messages": [await stream_chunks(pieces) for pieces in knob("calls", [])]}


async def tries_again(_: MessagesState) -> Json:
    half = {"index": 0, "id": "dead", "name": "pay", "args": '{"amount": 1'}
    try:
        return {"messages": [await stream_chunks([{"content": "", "tool_call_chunks": [half]}], "Overloaded.")]}
    except RuntimeError:
        return await say("Nothing to pay.")


async def pushes_twice(_: MessagesState) -> Json:
    for content in knob("pushes", ["Once.", "Once."]):
        push_message(AIMessage(content, id="pushed"))
    return {}


class WithNotes(MessagesState):
    notes: Annotated[list[AnyMessage], add_messages]


async def built(_: WithNotes) -> Json:
    return {"notes": [AIMessage("A built note.")]}


async def streamed(_: WithNotes) -> Json:
    return {"notes": (await say("A streamed note."))["messages"]}


async def answer(_: WithNotes) -> Json:
    await pause(300)
    return await say("In public.")


notes: Graph = StateGraph(WithNotes)
nodes: list[Node] = [built, streamed, answer]
for node in nodes:
    notes.add_node(node.__name__, node).add_edge(START, node.__name__)


async def route(_: MessagesState) -> Json:
    await say("Internal.")
    return {}


cached: Graph = StateGraph(MessagesState)
cached.add_node("lookup", says("Looked up."), cache_policy=CachePolicy(key_func=lambda _: "same"))
cached.add_node("answer", says("Done.")).add_edge(START, "lookup").add_edge("lookup", "answer")


@task
async def draft() -> Any:
    return (await say("A short draft."))["messages"][0]


@entrypoint()
async def functional(given: Json, *, previous: list[Any] | None = None) -> entrypoint.final[Any, list[Any]]:
    """Drafts an answer, asks if `ask` is set, and returns what `returns` names."""
    written = await draft()
    if knob("ask", False):
        interrupt("Send?")
    messages = [*(previous or []), *given["messages"], written]
    results = {
        "state": {"messages": messages},
        "answer": {"messages": [written]},
        "string": written.text,
        "list": messages,
    }
    return entrypoint.final(value=results[knob("returns", "state")], save=messages)


GRAPHS = {
    "chunks": sequence(agent=chunks),
    "tries_again": sequence(agent=tries_again),
    "pushes_twice": sequence(agent=pushes_twice),
    "notes": notes,
    "inner_router": sequence(child=sequence(route=route, answer=says("In public.")).compile()),
    "cached": cached.compile(cache=InMemoryCache()),
    "functional": functional,
}
