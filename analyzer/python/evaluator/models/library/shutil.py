"""Model of `shutil`."""

from typing import Any

from . import host
from .os import environ


def which(cmd: Any, mode: int = 0, path: Any = None) -> Any:
    for folder in (path or environ["PATH"]).split(";"):
        for file in host.join_paths(folder, cmd), host.join_paths(folder, cmd) + ".exe":
            if host.is_file(file):
                return file
    return host.expected(None)
