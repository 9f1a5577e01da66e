"""The demo's Chat agent, with LangChain's own human-in-the-loop middleware."""

import re
from dataclasses import replace
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, tool
from langgraph.types import interrupt

from .parts import echo_reply
from .scripted import Reply, Script, ScriptedModel, Turn
from .tools import ask_browser, call


@tool
async def get_weather(city: str) -> str:
    """Get sample weather for a city."""
    return f"It is 21 °C and sunny in {city}."


@tool
async def send_email(to: str, subject: str, body: str) -> str:
    """Send an email. Nothing leaves the server."""
    return f'Sent "{subject}" to {to}.'


@tool
async def ask_user(question: str, choices: list[str]) -> str:
    """Ask the user to pick one of some choices."""
    return f"{question} {interrupt({'question': question, 'choices': choices})}"


@tool
async def get_time_zone(runtime: ToolRuntime) -> Any:
    """Get the time zone of the user's browser."""
    return ask_browser("get_time_zone", runtime)


def specialist(subject: str, advice: str) -> BaseTool:
    agent = create_agent(ScriptedModel(script=lambda _: Reply(advice, delay_ms=90)), name=f"{subject}_agent")

    @tool(f"ask_{subject}_agent", description=f"Ask a specialist for {subject} advice.")
    async def ask(question: str) -> str:
        return str((await agent.ainvoke({"messages": [{"role": "user", "content": question}]}))["messages"][-1].text)

    return ask


def found(pattern: str, turn: Turn, fallback: str) -> str:
    match = re.search(pattern, turn.prompt)
    return match[1] if match else fallback


def city(turn: Turn) -> str:
    return found(r"\b(?:in|to) ([A-Z]\w+(?: [A-Z]\w+)*)", turn, "Paris")


def flaky(turn: Turn) -> Reply:
    if turn.take > 1:
        return Reply("It worked this time.")
    return Reply("Let me look that", error="The model is overloaded. Try again.")


def email(turn: Turn) -> Reply:
    to = found(r"([\w.+-]+@[\w.-]*\w)", turn, "team@example.com")
    body = "Shall we meet at noon? I will book a table."
    return Reply(calls=[call("send_email", to=to, subject="Lunch on Friday", body=body)])


def trip(turn: Turn) -> Reply:
    travel = call("ask_travel_agent", question=f"How should I get around {city(turn)}?")
    return Reply(calls=[travel, call("ask_food_agent", question=f"What should I eat in {city(turn)}?")])


BOOKING = [
    call("ask_user", question="Which evening?", choices=["Friday", "Saturday", "Sunday"]),
    call("ask_user", question="Where to sit?", choices=["Inside", "On the terrace"]),
]
STORY = "\n\n".join(f"**Day {day}.** The keeper climbed the stairs and trimmed the wick." for day in range(1, 21))

# The first pattern that matches the prompt picks the reply.
TOPICS: dict[str, Script] = {
    "fail|fails|flaky": flaky,
    "long|story": lambda _: Reply(STORY),
    "book": lambda _: Reply(calls=BOOKING),
    "think|reason|reasoning": lambda _: Reply("The ball costs **5 cents**.", reasoning="Two balls cost $0.10."),
    "e-?mail": email,
    "weather": lambda turn: Reply(calls=[call("get_weather", city=city(turn))]),
    "trip|sub-?agents?": trip,
    "time ?zone|browser": lambda _: Reply(calls=[call("get_time_zone")]),
}


def report(result: ToolMessage) -> str:
    if result.status == "error":
        return f"That did not go ahead: {result.text}"
    return f"Your browser says: {result.text}" if result.name == "get_time_zone" else result.text


def script(turn: Turn) -> Reply:
    topics = (topic for words, topic in TOPICS.items() if re.search(rf"\b({words})\b", turn.prompt, re.IGNORECASE))
    reply = Reply("\n\n".join(map(report, turn.results))) if turn.results else next(topics, echo_reply)(turn)
    return replace(reply, text=f"Take {turn.take}.\n\n{reply.text}") if turn.take > 1 and reply.text else reply


GRAPHS = {
    "chat": create_agent(
        ScriptedModel(script=script),
        [
            get_weather,
            send_email,
            ask_user,
            get_time_zone,
            specialist("travel", "Stay near the centre and walk."),
            specialist("food", "Have lunch at the covered market."),
        ],
        middleware=[HumanInTheLoopMiddleware({"send_email": True})],
    )
}
