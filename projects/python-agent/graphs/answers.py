"""Graphs that answer in one node."""

from operator import add
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AIMessage, RemoveMessage
from langgraph.config import get_stream_writer
from langgraph.graph import MessagesState, add_messages

from .parts import answers, echo_reply, knob, model, pause, say, sequence
from .scripted import Json, Reply, Turn

echo_model = model(echo_reply)


class OtherKey(TypedDict):
    chat: Annotated[list[Any], add_messages]


class Appended(TypedDict):
    messages: Annotated[list[Any], add]


class Replaced(TypedDict):
    messages: list[Any]


def long(_: Turn) -> Reply:
    return Reply(" ".join(f"w{index}" for index in range(knob("words", 100))), delay_ms=knob("delayMs", 10))


def fails_once(turn: Turn) -> Reply:
    return Reply("one two three", error="The first try failed.") if turn.take == 1 else echo_reply(turn)


def sees(turn: Turn) -> Reply:
    images = [block for block in turn.question.content_blocks if block["type"] == "image"]
    return Reply(", ".join(f"{image.get('mime_type')} {image.get('base64')}" for image in images))


async def custom_events(_: MessagesState) -> Json:
    for event in knob("events", [{"step": 1}, 0, False, "", None, "last"]):
        get_stream_writer()(event)
        await pause(knob("delayMs", 2))
    return await say("Events sent.")


async def internal_call(state: MessagesState) -> Json:
    await model(lambda _: Reply("Private notes.")).ainvoke(state["messages"], {"tags": ["internal"]})
    return {"messages": [await echo_model.ainvoke(state["messages"])]}


async def new_id(state: MessagesState) -> Json:
    return {"messages": [AIMessage((await echo_model.ainvoke(state["messages"])).text)]}


async def forgets(state: MessagesState) -> Json:
    removals = [RemoveMessage(message.id or "") for message in state["messages"][:-1]]
    return {"messages": [*removals, await echo_model.ainvoke(state["messages"])]}


async def no_ids(state: Appended) -> Json:
    answer = await echo_model.ainvoke(state["messages"][-1]["content"])
    return {"messages": [{"role": "assistant", "content": answer.text}]}


async def whole_list(state: Replaced) -> Json:
    answer = {"role": "assistant", "content": f"You said: {state['messages'][-1]['content']}"}
    return {"messages": [*state["messages"], answer]}


GRAPHS = {
    "echo": sequence(agent=answers(echo_reply)),
    "takes": sequence(agent=answers(lambda turn: Reply(f"Take {turn.take}: {turn.prompt}"))),
    "long": sequence(agent=answers(long)),
    "throws": sequence(agent=answers(lambda _: Reply("one two three", error="The graph failed on purpose."))),
    "fails_once": sequence(agent=answers(fails_once)),
    "custom_events": sequence(agent=custom_events),
    "internal_call": sequence(agent=internal_call),
    "new_id": sequence(agent=new_id),
    "forgets": sequence(agent=forgets),
    "other_key": sequence(OtherKey, agent=answers(echo_reply, "chat")),
    "no_ids": sequence(Appended, agent=no_ids),
    "whole_list": sequence(Replaced, agent=whole_list),
    "sees": sequence(agent=answers(sees)),
}
