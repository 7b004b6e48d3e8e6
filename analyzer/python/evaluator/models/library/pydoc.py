"""Model of `pydoc`."""

from typing import Any

from . import host
from .importlib.util import find_spec


def locate(path: str) -> Any:
    if not host.is_known(path):
        return host.import_module(path)
    parts = [part for part in path.split(".") if part]
    found = host.model("builtins")
    count = 0
    while count < len(parts) and find_spec(".".join(parts[: count + 1])) is not None:
        count += 1
        found = host.import_module(".".join(parts[:count]))
    for name in parts[count:]:
        if not hasattr(found, name):
            return None
        found = getattr(found, name)
    return found
