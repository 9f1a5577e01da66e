"""Agents with the generated page middleware."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from page_middleware import PageMiddleware, call_page, page_tools, read_page, with_page_context

from .scripted import Json, Reply, ScriptedModel, to_json


def _follow(messages: list[BaseMessage], tools: Sequence[str]) -> Reply:
    start = max(at for at, message in enumerate(messages) if message.type == "human")
    turn = messages[start + 1 :]
    step = "".join(messages[start].text.split(";")[sum(message.type == "ai" for message in turn) :][:1])
    if calls := [{"name": name, "args": json.loads(args)} for name, args in re.findall(r"(\w+) (\{[^&]*\})", step)]:
        return Reply(calls=calls, delay_ms=2)
    report = {
        "results": [message.text for message in turn if message.type == "tool"],
        "tools": tools,
        "notes": [{"type": each.type, "text": each.text} for each in messages if "<page_context>" in each.text],
    }
    return Reply(to_json(report), delay_ms=0)


class Follower(ScriptedModel):
    offered: Sequence[str] = ()

    def bind_tools(self, tools: Any, *_: Any, **__: Any) -> Self:
        return self.model_copy(update={"offered": [convert_to_openai_tool(each)["function"]["name"] for each in tools]})

    def _astream(self, messages: list[BaseMessage], *_: Any, **__: Any) -> AsyncIterator[ChatGenerationChunk]:
        return ScriptedModel(script=lambda _: _follow(messages, self.offered))._astream(messages)


@tool
def look_up() -> str:
    """Looks up."""
    return "From the server"


@dataclass
class Context:
    tone: str = ""
    page: Any = None


model = Follower(script=lambda _: Reply())


async def call_model(state: MessagesState, runtime: Runtime[Any]) -> Json:
    page = read_page(runtime.context)
    bound = model.bind_tools([look_up, *page_tools(page, [look_up])])
    return {"messages": [await bound.ainvoke(with_page_context(page, state["messages"]))]}


def call_tools(state: MessagesState) -> Json:
    calls = _last_calls(state)
    from_page = [call_page(call) for call in calls if call["name"] != look_up.name]
    return {"messages": [*from_page, *(look_up.invoke(call) for call in calls if call["name"] == look_up.name)]}


def _last_calls(state: MessagesState) -> Any:
    return getattr(state["messages"][-1], "tool_calls", [])


plain = StateGraph(MessagesState)
plain.add_node("model", call_model)
plain.add_node("tools", call_tools)
plain.add_edge(START, "model")
plain.add_conditional_edges("model", lambda state: "tools" if _last_calls(state) else END)
plain.add_edge("tools", "model")

GRAPHS = {
    "copilot": create_agent(model, [look_up], middleware=[PageMiddleware()]),
    "copilot_only_page_tools": create_agent(model, context_schema=Context, middleware=[PageMiddleware()]),
    "copilot_plain": plain,
}
