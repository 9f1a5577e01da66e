"""Graphs that call tools."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.tools import BaseTool, tool
from langgraph.graph import MessagesState
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt

from .parts import Graph, answers, knob, model, pause, say, sequence
from .scripted import Json, Reply, Script, Turn, to_json


def call(name: str, /, **args: Any) -> Json:
    return {"name": name, "args": args}


def calling(calls: Callable[[str], list[Json]]) -> Script:
    """Makes the calls, then reports their results."""

    def script(turn: Turn) -> Reply:
        if turn.results:
            return Reply(f"Results: {' | '.join(result.text for result in turn.results)}")
        return Reply(calls=calls(turn.prompt))

    return script


def tool_loop(tools: list[BaseTool], script: Script) -> Graph:
    graph = sequence(agent=answers(script)).add_node("tools", ToolNode(tools, handle_tool_errors=(RuntimeError,)))
    return graph.add_conditional_edges("agent", tools_condition).add_edge("tools", "agent")


def ask_browser(name: str, runtime: ToolRuntime, **args: Any) -> Any:
    """Pauses for the page's `browserTools` to answer."""
    return interrupt({"type": "tool", "tool_call": {"id": runtime.tool_call_id, "name": name, "args": args}})


@tool
async def add(a: int, b: int) -> str:
    """Add two numbers."""
    return str(a + b)


@tool
async def explode() -> str:
    """Fail."""
    raise RuntimeError("The tool failed on purpose.")


@tool
async def wait(ms: float) -> str:
    """Stay silent for a while."""
    await pause(ms)
    return "waited"


@tool
async def get_location(precise: bool, runtime: ToolRuntime) -> Any:
    """Where the user is."""
    return ask_browser("get_location", runtime, precise=precise)


@tool
async def read_clipboard(runtime: ToolRuntime) -> Any:
    """What the user copied."""
    return ask_browser("read_clipboard", runtime)


@tool
async def send_email(to: str) -> str:
    """Send an email."""
    return f"Sent to {to}"


async def confirm(state: MessagesState) -> Json:
    task = state["messages"][0].text
    if task not in knob("ask", []):
        return {}
    return await say(f"Confirmed {task}: {to_json(interrupt({'question': f'Keep {task}?'}))}")


worker = sequence(work=answers(lambda turn: Reply(f"Notes on {turn.prompt}.")), confirm=confirm).compile(name="worker")


@tool
async def delegate(task: str) -> str:
    """Hand a task to a sub-agent."""
    return str((await worker.ainvoke({"messages": [{"role": "user", "content": task}]}))["messages"][-1].text)


ADD = call("add", a=2, b=3)
call_both = calling(lambda _: [ADD, call("wait", ms=knob("quietMs", 5000))])
call_workers = calling(lambda _: [call("delegate", task=task) for task in ("cats", "dogs")])


def greet_or_call_both(turn: Turn) -> Reply:
    return Reply("Hello.") if turn.prompt == "hello" else call_both(turn)


def one_or_both(first: Json, second: Json) -> Script:
    return calling(lambda prompt: [first, second] if prompt == "both" else [first])


GRAPHS = {
    "tools": tool_loop([add, explode, wait], calling(lambda _: knob("calls", [ADD, call("explode")]))),
    "quiet_tool": tool_loop([wait], calling(lambda _: [call("wait", ms=knob("quietMs", 1000))])),
    "slow_tool": tool_loop([add, wait], greet_or_call_both),
    "slow_tool_agent": create_agent(model(greet_or_call_both), [add, wait]),
    "browser_tools": create_agent(
        model(one_or_both(call("get_location", precise=True), call("read_clipboard"))), [get_location, read_clipboard]
    ),
    "approval": create_agent(
        model(one_or_both(call("send_email", to="a@example.com"), call("send_email", to="b@example.com"))),
        [send_email],
        middleware=[HumanInTheLoopMiddleware({"send_email": True})],
    ),
    "subagents": create_agent(model(call_workers), [delegate]),
    "subagents_tool_node": tool_loop([delegate], call_workers),
}
