"""Graphs for generative UI, structured output, shared state and the store."""

import json
from typing import Annotated, Any

from langchain.agents import create_agent
from langchain.agents.structured_output import ToolStrategy
from langgraph.config import get_store
from langgraph.graph import MessagesState
from langgraph.graph.ui import AnyUIMessage, delete_ui_message, push_ui_message, ui_message_reducer
from langgraph.types import interrupt
from typing_extensions import TypedDict

from .parts import knob, model, pause, say, says, sequence
from .scripted import Json, Reply, Turn

OUTLINE = {"title": "The tides", "sections": [{"heading": "The moon pulls"}, {"heading": "The sea follows"}]}


class WithUi(MessagesState):
    ui: Annotated[list[AnyUIMessage], ui_message_reducer]


class WithOutline(MessagesState):
    outline: Json


class WithDocument(MessagesState):
    document: str


class Outline(TypedDict):
    title: str
    sections: list[dict[str, str]]


async def draw(state: WithUi) -> Json:
    answer = await say("Here is a chart.")
    [message] = answer["messages"]
    push_ui_message("chart", {"title": "Sales"}, id="chart", message=message)
    push_ui_message("spinner", {}, id="spinner")
    push_ui_message("note", {"text": "Done"}, id="note", message=message)
    if state["messages"][-1].text == "ask":
        interrupt({"question": "Keep it?"})
    await pause(knob("holdMs", 0))
    return answer


async def fill(_: WithUi) -> Json:
    push_ui_message("chart", {"points": [1, 2]}, id="chart", merge=True)
    delete_ui_message("spinner")
    await pause(knob("holdMs", 0))
    return {}


def outline_reply(turn: Turn) -> Reply:
    if turn.prompt == "tool":
        return Reply(calls=[{"name": "outline", "args": OUTLINE}])
    return Reply(json.dumps(OUTLINE, indent=1))


async def planner(state: WithOutline) -> Json:
    await model(outline_reply).ainvoke(state["messages"])
    return {"outline": {**OUTLINE, "title": "The tides, checked"}}


async def read_document(state: WithDocument) -> Json:
    prompt, document = state["messages"][-1].text, state.get("document", "")
    if prompt == "ask":
        interrupt({"question": "Proceed?"})
    await pause(knob("holdMs", 0))
    return {**await say(f"Read: {document}"), **({"document": document.upper()} if prompt == "shout" else {})}


async def remember(state: MessagesState) -> Json:
    await get_store().aput(tuple(knob("namespace", ["memories"])), "said", {"text": state["messages"][-1].text})
    return await say("Noted.")


GRAPHS: dict[str, Any] = {
    "cards": sequence(WithUi, draw=draw, fill=fill),
    "outliner": sequence(WithOutline, planner=planner, writer=says("Written.")),
    "extractor": create_agent(
        model(lambda _: Reply(calls=[{"name": "Outline", "args": OUTLINE}])), response_format=ToolStrategy(Outline)
    ),
    "canvas": sequence(WithDocument, agent=read_document),
    "remembers": sequence(agent=remember),
}
