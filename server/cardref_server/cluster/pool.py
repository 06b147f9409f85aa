"""Where workers can run."""

from __future__ import annotations

from typing import Protocol

from cardref_server.cluster.line import Line, LocalLine


class Pool(Protocol):
    async def places(self) -> set[str]:
        """Each takes one worker. They may come and go."""

    def line_to(self, place: str) -> Line: ...

    async def close(self) -> None: ...


class LocalPool:
    """Processes on this machine. They open no port for their orders, and need no Dask."""

    def __init__(self, size: int) -> None:
        self._size = size

    async def places(self) -> set[str]:
        return {str(number + 1) for number in range(self._size)}

    def line_to(self, place: str) -> Line:
        return LocalLine()

    async def close(self) -> None:
        """Each line ends its own process."""
