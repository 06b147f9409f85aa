"""Registers a service whose calls each take one message and return one."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any

import grpc

from cardref_server.rpc.statuses import Context

Handler = Callable[[Any, Context], Awaitable[Any]]


def add_unary_service(
    server: grpc.aio.Server, messages: ModuleType, handler: Callable[[str], Handler]
) -> str:
    """Adds a generated module's one service, with each call's `handler`, and returns its full name."""
    (service,) = messages.DESCRIPTOR.services_by_name.values()
    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        method.name: grpc.unary_unary_rpc_method_handler(
            handler(method.name),
            getattr(messages, method.input_type.name).FromString,
            getattr(messages, method.output_type.name).SerializeToString,
        )
        for method in service.methods
    }
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, handlers)])
    return str(service.full_name)
