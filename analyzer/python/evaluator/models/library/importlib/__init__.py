"""Model of `importlib`."""

from typing import Any

from .. import host

machinery = host.model("importlib.machinery")
util = host.model("importlib.util")
abc = host.model("importlib.abc")
__import__ = host.model("builtins").__import__


def __getattr__(name: str) -> Any:
    if name in ("metadata", "resources"):
        return host.model("importlib." + name)
    raise AttributeError(name)


def import_module(name: str, package: Any = None) -> Any:
    return host.import_module(util.resolve_name(name, package))


def reload(module: Any) -> Any:
    return module
