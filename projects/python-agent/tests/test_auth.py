"""The generated handlers, as langgraph_sdk's Auth has registered them. No Python server applies their answers."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any
from unittest import IsolatedAsyncioTestCase
from unittest.mock import patch

from auth import auth
from langgraph_sdk import Auth


async def authenticate(headers: Mapping[Any, Any]) -> Any:
    assert auth._authenticate_handler
    return await auth._authenticate_handler(headers=headers)


async def authorize(event: str, value: dict[str, Any]) -> Any:
    """Asks the most specific handler, as a server does, for Alice."""
    resource, action = event.split(":")
    handlers = auth._handlers.get((resource, action)) or auth._handlers.get((resource, "*")) or auth._global_handlers
    ctx: Any = SimpleNamespace(user=SimpleNamespace(identity="alice"), resource=resource, action=action)
    return await handlers[-1](ctx=ctx, value=value)


async def by_token(headers: Mapping[str, str]) -> str | None:
    return {"Bearer a": "alice"}.get(headers.get("authorization", ""))


class GeneratedAuth(IsolatedAsyncioTestCase):
    async def test_refuses_everyone_until_it_is_filled_in(self) -> None:
        with self.assertRaises(Auth.exceptions.HTTPException) as refusal:
            await authenticate({b"authorization": b"Bearer a"})
        self.assertEqual(refusal.exception.status_code, 401)

    async def test_takes_headers_as_bytes_or_text(self) -> None:
        with patch("auth.identify", by_token):
            self.assertEqual(await authenticate({b"authorization": b"Bearer a"}), {"identity": "alice"})
            self.assertEqual(await authenticate({"Authorization": "Bearer a"}), {"identity": "alice"})

    async def test_gives_each_thread_its_owner(self) -> None:
        for action in ("create", "create_run", "read", "search", "update", "delete"):
            for metadata in (None, {"owner": "bob"}):
                with self.subTest(action=action, metadata=metadata):
                    value = {"metadata": metadata}
                    self.assertEqual(await authorize(f"threads:{action}", value), {"owner": "alice"})
                    self.assertEqual(value, {"metadata": {"owner": "alice"}})

    async def test_keeps_a_user_to_their_own_namespaces(self) -> None:
        for action in ("put", "get", "search", "delete", "list_namespaces"):
            for namespace in (("alice", "memories"), ("bob", "memories"), ("memories", "alice"), ("alice",), (), None):
                with self.subTest(action=action, namespace=namespace):
                    allowed = await authorize(f"store:{action}", {"namespace": namespace})
                    self.assertIs(allowed, namespace == ("alice", "memories"))

    async def test_allows_only_reading_of_the_rest(self) -> None:
        for resource in ("assistants", "crons"):
            for action in ("read", "search", "create", "update", "delete"):
                with self.subTest(resource=resource, action=action):
                    allowed = await authorize(f"{resource}:{action}", {})
                    self.assertIs(allowed, resource == "assistants" and action in ("read", "search"))
