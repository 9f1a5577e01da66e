"""The routes of the store, which has no index."""

from fastapi import APIRouter, Response

from .assistants import store
from .bodies import ItemAddress, ItemSearch, NewItem
from .wire import respond

router = APIRouter(prefix="/store/items")


@router.post("/search")
async def search_items(body: ItemSearch) -> Response:
    items = await store.asearch(
        body.namespace_prefix, query=body.query, filter=body.filter, limit=body.limit, offset=body.offset
    )
    return respond({"items": [item.dict() for item in items]})


@router.put("", status_code=204)
async def put_item(body: NewItem) -> None:
    await store.aput(body.namespace, body.key, body.value)


@router.delete("", status_code=204)
async def delete_item(body: ItemAddress) -> None:
    await store.adelete(body.namespace, body.key)
