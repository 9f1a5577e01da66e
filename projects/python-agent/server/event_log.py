"""A run's events, kept so that any number of readers can follow them from any point."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from .wire import dumps

HEARTBEAT_SECONDS = 5


class EventLog:
    def __init__(self) -> None:
        self._frames: list[str] = []
        self._is_closed = False
        self._changed = asyncio.Event()

    def add(self, event: str, data: Any) -> None:
        self._frames.append(f"event: {event}\r\ndata: {dumps(data)}\r\nid: {len(self._frames)}\r\n\r\n")
        self._wake()

    def close(self) -> None:
        """The stream just ends: this server has no `end` event."""
        self._is_closed = True
        self._wake()

    async def follow(self, last_id: int | None) -> AsyncIterator[str]:
        """Without an id, only what is still to come."""
        position = len(self._frames) if last_id is None else last_id + 1
        while position < len(self._frames) or not self._is_closed:
            if position < len(self._frames):
                yield self._frames[position]
                position += 1
                continue
            changed = self._changed
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS)
            if not changed.is_set():
                yield ": heartbeat\r\n\r\n"

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
