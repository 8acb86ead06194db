"""The interface of the durable scheduler's request stores, and the serialisation of requests."""

import base64
import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from scrapy import Request, Spider
from scrapy.utils.request import request_from_dict

from topkcrawler.errors import TopKError


class StoreError(TopKError):
    """The store cannot be used any longer. Nothing that it has accepted is lost."""


class Entry(NamedTuple):
    """A request on its way into a store."""

    payload: str
    fingerprint: bytes | None
    """None for one that passes the duplicate filter."""
    server: str
    priority: int
    paced: bool
    """Whether its server is asked politely, and so by one process at a time."""


class Progress(NamedTuple):
    """What has become of the requests that a process took. Each is named by its ticket."""

    done: Collection[int]
    postponed: Collection[int]
    """Those that failed, and get another try in the job's next run."""
    held: Collection[int]
    refundable: Mapping[str, int]
    """By site, the pages of its budget that were spent on requests which are still held."""
    paced: Mapping[str, float]
    """By server, the seconds for which no other process should ask it."""


class RequestStore(Protocol):
    """A queue and duplicate filter that keep a request until it is reported done. Raises StoreError."""

    state: dict[str, Any]
    """The spider's `state`."""

    def add(self, entry: Entry) -> bool:
        """Note the fingerprint and queue the request, both or neither. False for a duplicate."""

    def take(self, busy: Collection[str]) -> tuple[int, str] | None:
        """The ticket and payload of the best request of the next server in turn that is not busy."""

    def spend(self, site: str, budget: int) -> int:
        """Count one page of a site. Gives how many are counted now, or 0 if the budget was spent."""

    def checkpoint(self, progress: Progress) -> None:
        """Persist the progress and all requests that were added."""

    def unfinished(self) -> bool:
        """Whether a request waits or is held, by any process."""

    def __len__(self) -> int:
        """How many requests wait or are held."""

    def close(self) -> None: ...


_BLANK = Request("data:,").to_dict()


def dump_request(request: Request, spider: Spider) -> str:
    """JSON, since a pickle runs code when it is read. Raises ValueError for one that JSON cannot hold."""
    fields = request.to_dict(spider=spider)
    return dump({name: value for name, value in fields.items() if name == "url" or value != _BLANK.get(name)})


def load_request(payload: str, spider: Spider) -> Request:
    """Raises ValueError."""
    try:
        fields = load(payload)
        # Scrapy would import and call whatever the name stands for.
        if "_class" in fields and fields["_class"] not in _request_classes(Request):
            raise ValueError(f"{fields['_class']!r} is no known kind of request")
        return request_from_dict(fields, spider=spider)
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError(f"it is damaged ({error})") from error


def _request_classes(base: type[Request]) -> Iterator[str]:
    for subclass in base.__subclasses__():
        yield f"{subclass.__module__}.{subclass.__name__}"
        yield from _request_classes(subclass)


def dump(value: object) -> str:
    """Plain values as JSON. A type that JSON lacks becomes {"$": its name, "value": ...}."""
    return json.dumps(_tagged(value), separators=(",", ":"))


def load(text: str) -> Any:
    return json.loads(
        text, object_hook=lambda node: _TYPES[node["$"]](node["value"]) if "$" in node else node
    )


_TYPES: dict[str, Any] = {"bytes": base64.b64decode, "tuple": tuple, "set": set, "dict": dict}


def _tagged(value: Any) -> object:
    kind = type(value)
    if value is None or isinstance(value, (str, int, float)):
        return value
    if kind is list:
        return list(map(_tagged, value))
    if kind is bytes:
        return {"$": "bytes", "value": base64.b64encode(value).decode()}
    if kind in (tuple, set):
        return {"$": kind.__name__, "value": list(map(_tagged, value))}
    if not isinstance(value, dict):
        raise ValueError(f"a {kind.__name__} cannot be stored")
    if all(type(key) is str and key != "$" for key in value):
        return {key: _tagged(member) for key, member in value.items()}
    return {"$": "dict", "value": [[_tagged(key), _tagged(member)] for key, member in value.items()]}
