"""Model of `io`."""

from typing import Any

from . import host

open = host.model("builtins").open


def open_code(path: str) -> Any:
    return open(path, "rb")
