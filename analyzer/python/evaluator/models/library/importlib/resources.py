"""Model of `importlib.resources`."""

from typing import Any

from .. import host
from ..pathlib import Path

if host.minor_version < 9:
    _absent = {"files", "as_file"}


def _folder(package: Any = None) -> Any:
    module = host.import_module(package) if isinstance(package, str) else package
    names = host.frame_namespaces(0)[0] if module is None else vars(module)
    return Path(names["__path__"][0]) if "__path__" in names else Path(names["__file__"]).parent


if host.minor_version >= 9:
    files = _folder
    as_file = Path


def path(package: Any, *resource: str) -> Any:
    return _folder(package).joinpath(*resource)


def read_text(package: Any, resource: str, *options: Any, **named_options: Any) -> Any:
    return path(package, resource).read_text()


def read_binary(package: Any, resource: str) -> Any:
    return path(package, resource).read_bytes()


def is_resource(package: Any, resource: str) -> Any:
    return path(package, resource).is_file()
