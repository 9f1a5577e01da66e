"""The graph of docs/start.md."""

from operator import add
from typing import Annotated, Any, TypedDict

from langgraph.graph import START, StateGraph

from .parts import echo_reply, model

llm = model(echo_reply)


class State(TypedDict):
    messages: Annotated[list[Any], add]
    turns: Annotated[int, add]


async def answer(state: State) -> State:
    return {"messages": [await llm.ainvoke(state["messages"])], "turns": 1}


GRAPHS = {"chat_agent": StateGraph(State).add_node(answer).add_edge(START, "answer").compile()}
