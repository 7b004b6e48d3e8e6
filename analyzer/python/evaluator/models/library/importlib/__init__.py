"""Model of `importlib`."""

from typing import Any

from .. import host

machinery = host.model("importlib.machinery")
util = host.model("importlib.util")
abc = host.model("importlib.abc")
__import__ = host.model("builtins").__import__


invalidate_caches = find_loader = _bootstrap = _bootstrap_external = host.UNKNOWN
_reloading: set[str] = set()


def __getattr__(name: str) -> Any:
    if name == "resources" or (name == "metadata" and host.minor_version >= 8):
        return host.model("importlib." + name)
    raise AttributeError(name)


def import_module(name: str, package: Any = None) -> Any:
    return host.import_module(util.resolve_name(name, package))


def reload(module: Any) -> Any:
    name = module.__name__
    if not host.seems(name in _reloading):
        _reloading.add(name)
        try:
            module.__spec__.loader.exec_module(module)
        finally:
            _reloading.discard(name)
    return module
