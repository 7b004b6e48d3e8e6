"""Model of `importlib.resources`."""

from typing import Any

from .. import host
from ..pathlib import Path


def files(package: Any = None) -> Any:
    module = host.import_module(package) if isinstance(package, str) else package
    names = host.frame_namespaces(0)[0] if module is None else vars(module)
    return Path(names["__path__"][0]) if "__path__" in names else Path(names["__file__"]).parent


as_file = Path


def path(package: Any, *resource: str) -> Any:
    return files(package).joinpath(*resource)


def read_text(package: Any, resource: str, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return path(package, resource).read_text(encoding, errors)


def read_binary(package: Any, resource: str) -> Any:
    return path(package, resource).read_bytes()


def is_resource(package: Any, resource: str) -> Any:
    return path(package, resource).is_file()
