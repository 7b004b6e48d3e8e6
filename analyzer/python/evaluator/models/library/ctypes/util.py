"""Model of `ctypes.util`."""

from typing import Any

from .. import host
from ..os import environ


def find_msvcrt() -> None:
    return None


def find_library(name: str) -> Any:
    if not host.is_known(name):
        return name
    file = name if name.lower().endswith(".dll") else name + ".dll"
    for folder in () if name in ("c", "m") else environ["PATH"].split(";"):
        if folder.lower().endswith("system32") and host.is_system_dll(file):
            return host.join_paths(folder, file)
        for path in (host.join_paths(folder, name), host.join_paths(folder, name + ".dll")):
            if host.is_file(path):
                return path
    return None
