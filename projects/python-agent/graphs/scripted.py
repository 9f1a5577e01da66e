"""A chat model that needs no key: a script decides the reply, which streams as a provider's would."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import agenerate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult

Json = dict[str, Any]


@dataclass(frozen=True)
class Turn:
    question: BaseMessage
    results: list[ToolMessage]
    """The tool results since the question."""
    take: int
    """How often this script has started to answer this message: 2 after a retry or a regeneration."""

    @property
    def prompt(self) -> str:
        return str(self.question.text)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    reasoning: str = ""
    calls: Sequence[Json] = ()
    chunks: Sequence[Json] = ()
    """Streamed as they are, after the rest."""
    error: str = ""
    """Raised in place of the last chunk."""
    delay_ms: float | None = None


Script = Callable[[Turn], Reply]


class ScriptedModel(BaseChatModel):
    script: Script
    delay_ms: Callable[[], float] = lambda: 25
    takes: dict[str | None, int] = {}  # noqa: RUF012 (Pydantic copies it)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, *_: Any, **__: Any) -> ChatResult:
        raise NotImplementedError("The scripted model is async only.")

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        return await agenerate_from_stream(self._astream(messages))

    async def _astream(self, messages: list[BaseMessage], *_: Any, **__: Any) -> AsyncIterator[ChatGenerationChunk]:
        reply = self.script(self._turn(messages))
        pieces = list(_pieces(reply))
        if not reply.error:
            pieces.append(_closing(messages, reply, len(pieces)))
        for position, piece in enumerate(pieces):
            await asyncio.sleep((self.delay_ms() if reply.delay_ms is None else reply.delay_ms) / 1000)
            chunk = AIMessageChunk(**piece)
            if position == 0:
                chunk.response_metadata["model_name"] = "scripted"
            yield ChatGenerationChunk(message=chunk)
        if reply.error:
            raise RuntimeError(reply.error)

    def _turn(self, messages: list[BaseMessage]) -> Turn:
        start = max((at for at, message in enumerate(messages) if isinstance(message, HumanMessage)), default=-1)
        question = messages[start] if start >= 0 else HumanMessage("")
        results = [message for message in messages[start + 1 :] if isinstance(message, ToolMessage)]
        self.takes[question.id] = self.takes.get(question.id, 0) + (not results)
        return Turn(question, results, self.takes[question.id])


def to_json(value: Any) -> str:
    """As `JSON.stringify` writes it, so that both twins say the same."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _words(text: str) -> list[str]:
    return re.findall(r"\s*\S+|\s+$", text)


def _pieces(reply: Reply) -> Iterator[Json]:
    for word in _words(reply.reasoning):
        yield {"content": [{"type": "reasoning", "reasoning": word, "index": 0}]}
    for word in _words(reply.text):
        yield {"content": [{"type": "text", "text": word, "index": 1}] if reply.reasoning else word}
    for index, call in enumerate(reply.calls):
        parts = [{"id": f"call_{uuid4()}", "name": call["name"], "args": ""}]
        parts += [{"args": part} for part in re.findall(".{1,6}", to_json(call["args"]))]
        yield from ({"content": "", "tool_call_chunks": [{**part, "index": index}]} for part in parts)
    yield from reply.chunks


def _closing(messages: list[BaseMessage], reply: Reply, written: int) -> Json:
    read = sum(len(_words(message.text)) for message in messages)
    return {
        "content": "",
        "response_metadata": {"finish_reason": "tool_calls" if reply.calls else "stop"},
        "usage_metadata": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    }
