"""A deep agent. conda-forge has no `deepagents`, so this `task` tool stands in for that package's."""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool

from .parts import knob, model, pause
from .tools import call, calling


@tool
async def search(query: str) -> str:
    """Search."""
    await pause(2 * knob("stepMs", 20))
    return f"Found {query}"


@tool
async def publish(title: str) -> str:
    """Publish."""
    return f"Published {title}"


searching = model(calling(lambda _: [call("search", query="tides")]))
TEAM = {
    "researcher": create_agent(searching, [search], name="researcher"),
    "writer": create_agent(
        model(calling(lambda _: [call("publish", title="Tides")])),
        [publish],
        middleware=[HumanInTheLoopMiddleware({"publish": True})],
        name="writer",
    ),
}


@tool
async def task(description: str, subagent_type: str) -> str:
    """Hand a task to a sub-agent."""
    result = await TEAM[subagent_type].ainvoke({"messages": [{"role": "user", "content": description}]})
    return str(result["messages"][-1].text)


hand_out = calling(
    lambda _: [call("task", description="Cover the tides.", subagent_type=name) for name in knob("team", list(TEAM))]
)

GRAPHS = {"progress": create_agent(searching, [search]), "deep": create_agent(model(hand_out), [task])}
