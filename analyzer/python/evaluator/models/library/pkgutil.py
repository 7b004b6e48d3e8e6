"""Model of `pkgutil`."""

from typing import Any

from . import host
from .collections import namedtuple
from .importlib.machinery import FileFinder
from .importlib.util import find_spec

ModuleInfo = namedtuple("ModuleInfo", "module_finder name ispkg")
get_importer = FileFinder


def iter_modules(path: Any = None, prefix: str = "") -> Any:
    return (
        ModuleInfo(FileFinder(folder), prefix + name, is_package)
        for folder in (host.modules["sys"].path if path is None else path)
        for name, is_package in host.list_modules([folder])
    )


def walk_packages(path: Any = None, prefix: str = "", onerror: Any = None) -> Any:
    for module in iter_modules(path, prefix):
        yield module
        try:
            below = host.import_module(module.name).__path__ if module.ispkg else []
        except ImportError:
            continue
        yield from walk_packages(below, module.name + ".")


def extend_path(path: list[str], name: str) -> list[str]:
    parent, _, last = name.rpartition(".")
    folders = [
        host.join_paths(folder, last)
        for folder in (host.modules[parent].__path__ if parent else host.modules["sys"].path)
    ]
    return path + [folder for folder in folders if host.is_folder(folder) and folder not in path]


def find_loader(name: str) -> Any:
    spec = find_spec(name)
    return None if spec is None else spec.loader


get_loader = find_loader


def resolve_name(name: str) -> Any:
    module, colon, path = name.partition(":")
    if not host.seems(colon):
        found = host.model("pydoc").locate(name)
        return host.UNKNOWN if found is None else found
    found = host.import_module(module)
    for part in path.split(".") if path else ():
        found = getattr(found, part)
    return found


def get_data(package: str, resource: str) -> bytes:
    return host.read_file(host.join_paths(host.split_path(host.import_module(package).__file__)[0], resource))
