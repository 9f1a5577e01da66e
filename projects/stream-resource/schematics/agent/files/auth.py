"""Keeps each user's threads and memories from every other user. Fill in identify()."""

from collections.abc import Mapping
from typing import Any

from langgraph_sdk import Auth


async def identify(headers: Mapping[str, str]) -> str | None:
    """The id of the user who sent the request, or None to refuse it. Header names are in lower case.

    Verify a token or a session cookie here, and never take an id from the request unchecked.
    """
    return None


auth = Auth()


@auth.authenticate
async def authenticate(headers: Mapping[Any, Any]) -> Auth.types.MinimalUserDict:
    identity = await identify({_text(name).lower(): _text(value) for name, value in headers.items()})
    if not identity:
        raise Auth.exceptions.HTTPException(401, "Not signed in, says identify() in auth.py")
    return {"identity": identity}


@auth.on
async def refuse(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """Whatever has no handler below is refused, such as scheduling a run."""
    return False


@auth.on.assistants
async def read_assistants(ctx: Auth.types.AuthContext, value: Any) -> bool:
    return ctx.action in ("read", "search")


@auth.on.threads
async def own_threads(ctx: Auth.types.AuthContext, value: Any) -> Auth.types.FilterType:
    """Covers a thread's state, history and runs. The server acts only on threads that match the returned filter."""
    owned = {"owner": ctx.user.identity}
    # Also on an update, or a user could plant a thread in another's list.
    if value.get("metadata") is None:
        value["metadata"] = {}
    value["metadata"].update(owned)
    return owned


@auth.on.store
async def own_items(ctx: Auth.types.AuthContext, value: Any) -> bool:
    """A user's namespaces are (their id, a name, ...).

    The name is required because some stores search by the start of the joined text, where ("1",) would also find
    the items of user "12".
    """
    namespace = value.get("namespace") or []
    return len(namespace) > 1 and namespace[0] == ctx.user.identity


def _text(part: bytes | str) -> str:
    """Servers differ in whether they give headers as bytes."""
    return part.decode("latin-1") if isinstance(part, bytes) else part
