"""Gives a stored agent its tools as they are in code today.

AgentOS takes a tool's code from the registry, but its safeguards and parameters from the stored config.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from agno.registry import Registry
from agno.tools import Function, Toolkit
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from runlane.replies import amending, own_path


def keep_tools_live(registry: Registry, api: Starlette) -> None:
    """`api` is the app of the AgentOS that has this registry."""

    def refreshing(rehydrate: Callable[..., Any]) -> Callable[..., Any]:
        def rehydrate_and_refresh(*arguments: Any, **options: Any) -> Any:
            loaded = rehydrate(*arguments, **options)
            in_code = {(tool.name, id(tool.entrypoint)): tool for _, tool in tools_in(registry.tools)}
            for stored in loaded if isinstance(loaded, list) else [loaded]:
                if isinstance(stored, Function) and (live := in_code.get((stored.name, id(stored.entrypoint)))):
                    refresh(stored, live)
            return loaded

        return rehydrate_and_refresh

    # Agno 2 has only the first.
    for method in ("rehydrate_function", "rehydrate_functions"):
        if hasattr(registry, method):
            setattr(registry, method, refreshing(getattr(registry, method)))
    api.user_middleware.append(Middleware(StateSafeguards, registry))


def tools_in(tools: list[Any]) -> Iterator[tuple[str, Function]]:
    """Each tool with its toolkit's name, or with none."""
    for tool in tools:
        if isinstance(tool, Toolkit):
            for function in tool.get_functions().values():
                yield tool.name, function
        elif isinstance(tool, Function):
            yield "", tool
        elif callable(tool):
            yield "", as_function(tool)


def as_function(plain: Callable[..., Any]) -> Function:
    """Agno derives the description and the parameters, when a run starts, since none are given."""
    approval_type = getattr(plain, "_agno_approval_type", None)
    return Function(
        name=getattr(plain, "__name__", ""),
        entrypoint=plain,
        requires_confirmation=approval_type is not None,
        approval_type=approval_type,
    )


def refresh(stored: Function, live: Function) -> None:
    stored.description = live.description
    stored.parameters = deepcopy(live.parameters)
    # A config may add to the safeguards in code, and never takes from them.
    for flag in ("requires_confirmation", "external_execution", "requires_user_input"):
        setattr(stored, flag, getattr(live, flag) or getattr(stored, flag))
    stored.user_input_fields = live.user_input_fields
    if live.approval_type and stored.approval_type != "required":
        stored.approval_type = live.approval_type


class StateSafeguards:
    """Adds `safeguards` to each tool in `GET /registry`, which says nothing of `@approval`.

    A client can then store them, so that they also hold where the agent is served without the mount.
    """

    def __init__(self, app: ASGIApp, registry: Registry) -> None:
        self.app = app
        self.registry = registry

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and own_path(scope) == "/registry":
            send = amending(send, 200, self.with_safeguards)
        await self.app(scope, receive, send)

    async def with_safeguards(self, page: dict[str, Any]) -> dict[str, Any]:
        stated = {"requires_confirmation", "external_execution", "approval_type"}
        safeguards = {
            (toolkit, tool.name): tool.model_dump(include=stated, exclude_none=True)
            for toolkit, tool in tools_in(self.registry.tools)
        }
        for entry in page["data"]:
            metadata = entry.get("metadata") or {}
            if metadata.get("is_toolkit"):
                for function in metadata.get("functions", []):
                    function["safeguards"] = safeguards.get((entry["name"], function["name"]))
            elif entry["type"] == "tool":
                metadata["safeguards"] = safeguards.get(("", entry["name"]))
        return page
