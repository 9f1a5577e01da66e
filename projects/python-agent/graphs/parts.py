"""What the test graphs are made of."""

import asyncio
from typing import Any

from langgraph.config import get_config
from langgraph.graph import START, MessagesState, StateGraph

from .scripted import Json, Reply, Script, ScriptedModel, Turn

Graph = StateGraph[Any, Any, Any, Any]
Node = Any


def knob(name: str, fallback: Any) -> Any:
    """A setting from the run's `config.configurable`."""
    return get_config()["configurable"].get(name, fallback)


async def pause(ms: float) -> None:
    await asyncio.sleep(ms / 1000)


def model(script: Script) -> ScriptedModel:
    return ScriptedModel(script=script, delay_ms=lambda: knob("delayMs", 2))


def answers(script: Script, key: str = "messages") -> Node:
    """A node that streams the model's answer and stores it."""
    scripted = model(script)

    async def answer(state: Any) -> Json:
        return {key: [await scripted.ainvoke(state[key])]}

    return answer


async def say(text: str) -> Json:
    """Streams `text` from inside a node, and returns the update that stores it."""
    return {"messages": [await model(lambda _: Reply(text)).ainvoke("")]}


def says(text: str) -> Node:
    return answers(lambda _: Reply(text))


def echo_reply(turn: Turn) -> Reply:
    return Reply(f"You said: {turn.prompt}")


def sequence(state: Any = MessagesState, /, **nodes: Node) -> Graph:
    """The nodes, one after the other."""
    return StateGraph(state).add_sequence(list(nodes.items())).add_edge(START, next(iter(nodes)))


def side_by_side(**nodes: Node) -> Graph:
    """The nodes, in one step."""
    graph: Graph = StateGraph(MessagesState)
    for name, node in nodes.items():
        graph.add_node(name, node).add_edge(START, name)
    return graph
