"""Model of `importlib.util`."""

from typing import Any

from .. import host
from ..importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader


def resolve_name(name: str, package: Any) -> str:
    relative = name.lstrip(".")
    return host.resolve_name(relative, len(name) - len(relative), package or "") if name.startswith(".") else name


def find_spec(name: str, package: Any = None) -> Any:
    name = resolve_name(name, package)
    if not host.is_known(name):
        return name
    module = host.modules.get(name)
    if module is not None:
        return module.__spec__
    parent = name.rpartition(".")[0]
    return host.find_spec(name, getattr(host.import_module(parent), "__path__", ()) if parent else None)


def spec_from_loader(name: str, loader: Any, *, origin: Any = None, is_package: Any = None) -> Any:
    if origin is None and isinstance(loader, (SourceFileLoader, ExtensionFileLoader)):
        return spec_from_file_location(name, loader=loader)
    if is_package is None and hasattr(loader, "is_package"):
        is_package = loader.is_package(name)
    return ModuleSpec(name, loader, origin=origin, is_package=is_package)


def spec_from_file_location(
    name: str, location: Any = None, *, loader: Any = None, submodule_search_locations: Any = None
) -> Any:
    path = host.path_text(location or loader.get_filename(name))
    if loader is None:
        loader = (ExtensionFileLoader if path.lower().endswith(".pyd") else SourceFileLoader)(name, path)
    spec = ModuleSpec(name, loader, origin=path)
    folder, file = host.split_path(path)
    spec.submodule_search_locations = submodule_search_locations or ([folder] if file.startswith("__init__.") else None)
    return spec


def module_from_spec(spec: Any) -> Any:
    module = spec.loader.create_module(spec) if hasattr(spec.loader, "create_module") else None
    if module is None:
        module = host.Module(spec.name)
    names = vars(module)
    if names.get("__spec__") is None:
        names.update(__spec__=spec, __loader__=spec.loader, __package__=spec.parent)
    if spec.submodule_search_locations is not None:
        names.setdefault("__path__", spec.submodule_search_locations)
    if spec.has_location:
        names.setdefault("__file__", spec.origin)
    return module


def _load(spec: Any) -> Any:
    """What an import does with the spec that a finder gave."""
    if spec.loader is not None and not hasattr(spec.loader, "exec_module"):
        return spec.loader.load_module(spec.name)
    module = host.modules[spec.name] = module_from_spec(spec)
    if spec.loader is not None:
        spec.loader.exec_module(module)
    return module


class _LazyModule(host.Module):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:
        # The import system reads these of a module that it hands out.
        if name in ("__spec__", "__class__"):
            return object.__getattribute__(self, name)
        self.__class__ = host.Module
        self.__spec__.loader.exec_module(self)
        return getattr(self, name)


class LazyLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def create_module(self, spec: Any) -> Any:
        return self.loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__ = self.loader
        module.__class__ = _LazyModule
