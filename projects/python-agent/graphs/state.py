"""Graphs with more state than messages."""

from operator import add, or_
from typing import Annotated, Any

from langgraph.graph import END, MessagesState
from langgraph.types import interrupt

from .parts import Graph, Node, knob, pause, say, says, sequence
from .scripted import Json


def writes(**update: Any) -> Node:
    return lambda _: update


class Logged(MessagesState):
    log: Annotated[list[str], add]
    note: str


class Scratch(MessagesState):
    scratch: str


async def third(state: Logged) -> Json:
    return {**await say(f"Note: {state.get('note', 'none')}"), "log": ["third"]}


class Reduced(MessagesState):
    items: Annotated[list[str], add]
    total: Annotated[int, add]
    best: Annotated[int, lambda best, other: max(best, other)]
    seen: Annotated[dict[str, bool], or_]
    phase: str


def ask_in(name: str) -> None:
    if knob("askIn", "review") == name:
        interrupt({"question": "Proceed?"})


def contributes(name: str, amount: int, pauses: int) -> Node:
    async def contribute(_: Reduced) -> Json:
        await pause(pauses * knob("delayMs", 20))
        ask_in(name)
        return {"items": [name], "total": amount, "best": amount, "seen": {name: True}}

    return contribute


def reducers() -> Graph:
    async def review(state: Reduced) -> Json:
        ask_in("review")
        return {"phase": "reviewed"}

    async def finish(state: Reduced) -> Json:
        return {**await say(f"Total: {state['total']}"), "items": ["finish"], "phase": "done"}

    graph = sequence(Reduced, start=writes(items=["start"], total=1, phase="started"))
    # They finish in another order than the one in which the server applies their updates.
    for name, amount, pauses in (("a", 10, 3), ("b", 30, 1), ("c", 20, 2)):
        graph.add_node(name, contributes(name, amount, pauses)).add_edge("start", name)
    return graph.add_sequence([review, finish]).add_edge(["a", "b", "c"], "review")


class Counted(MessagesState):
    count: Annotated[int, add]
    log: Annotated[list[str], add]


async def step(state: Counted) -> Json:
    await pause(knob("delayMs", 0))
    return {"count": 1, "log": [f"step {state['count'] + 1}"]}


async def step_again(state: Counted) -> str:
    return "step" if state["count"] % knob("steps", 50) else END


class Project(MessagesState):
    files: Annotated[list[str], add]
    plan: list[str]
    progress: int
    analysis: Json | None


async def planner(_: Project) -> Json:
    return {**await say("Here is the plan."), "plan": ["design", "build"], "progress": 50}


async def builder(_: Project) -> Json:
    if not interrupt({"question": "Approve the plan?"}).get("approved"):
        return await say("Plan rejected.")
    return {**await say("Built."), "files": ["main.ts", "README.md"], "progress": 100, "analysis": {"score": 0.9}}


child = sequence(Scratch, prepare=writes(scratch="child only"), reply=says("Child answer.")).compile()

GRAPHS = {
    "steps": sequence(Logged, first=writes(log=["first"]), second=writes(log=["second"]), third=third),
    "subgraph": sequence(Logged, start=writes(note="parent only"), child=child, finish=says("Parent done.")),
    "reducers": reducers(),
    "loop": sequence(Counted, step=step).add_conditional_edges("step", step_again, ["step", END]),
    "project_agent": sequence(Project, planner=planner, builder=builder),
}
