"""Graphs that pause."""

from typing import Any

from langgraph.config import get_config
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import Send, interrupt

from .parts import Graph, Node, answers, knob, say, says, sequence, side_by_side
from .scripted import Json, Reply, Turn, to_json


def asks(question: str) -> Node:
    async def ask(_: Any) -> Json:
        return await say(f"{question} {to_json(interrupt({'question': question}))}")

    return ask


async def two_answers(_: MessagesState) -> Json:
    return await say(f"Answers: {to_json([interrupt({'question': 'First?'}), interrupt({'question': 'Second?'})])}")


async def typed_question(_: MessagesState) -> Json:
    answer = interrupt({"question": "How many?"}) if knob("asks", True) else {"seats": 1}
    return await say(f"Seats: {answer['seats']}")


async def quiet(_: MessagesState) -> None:
    interrupt({"question": "Quiet?"})


async def check(item: Any) -> None:
    interrupt({"question": f"Keep {item['name']}?"})


def sent() -> Graph:
    graph: Graph = StateGraph(MessagesState)
    nodes: list[Node] = [check, ("finish", says("Checked."))]
    graph.add_sequence(nodes)
    return graph.add_conditional_edges(START, lambda _: [Send("check", {"name": name}) for name in ("cats", "dogs")])


def first_try_goes_wrong(turn: Turn) -> Reply:
    if turn.take > 1:
        return Reply("Done.")
    return Reply("one " * 600, delay_ms=50) if turn.prompt == "slow" else Reply("one two", error="It failed.")


second_try = answers(first_try_goes_wrong)


async def after_resume(state: MessagesState) -> Any:
    interrupt({"question": "Proceed?"})
    return await second_try(state)


class Reported(MessagesState):
    before: Json
    after: Json


def reports(key: str) -> Node:
    async def report(_: Any) -> Json:
        configurable = {name: get_config()["configurable"].get(name) for name in ("user", "tone")}
        return {key: {"configurable": configurable, "context": get_runtime().context}}

    return report


child = sequence(draft=says("Child draft."), ask=asks("Publish?")).compile()
in_subgraph = sequence(child=child, finish=says("Parent done."))

GRAPHS = {
    "interrupt": sequence(agent=asks("Proceed?")),
    "typed_question": sequence(agent=typed_question),
    "parallel_interrupts": side_by_side(left=asks("Left?"), right=asks("Right?")),
    "interrupt_sibling": side_by_side(ask=asks("Proceed?"), work=says("Sibling finished.")),
    "two_questions": sequence(agent=two_answers),
    "subgraph_interrupt": in_subgraph,
    "nested_interrupt": sequence(outer=in_subgraph.compile()),
    "silent_answer": side_by_side(quiet=quiet, loud=two_answers),
    "sent_interrupts": sent(),
    "after_resume": sequence(agent=after_resume),
    "config_report": sequence(Reported, first=reports("before"), ask=asks("Proceed?"), last=reports("after")),
}
