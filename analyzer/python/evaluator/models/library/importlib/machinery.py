"""Model of `importlib.machinery`."""

from typing import Any

from .. import host

SOURCE_SUFFIXES = [".py", ".pyw"]
BYTECODE_SUFFIXES = [".pyc"]
EXTENSION_SUFFIXES = [host.extension_suffix, ".pyd"]


def all_suffixes() -> list[str]:
    return SOURCE_SUFFIXES + BYTECODE_SUFFIXES + EXTENSION_SUFFIXES


class ModuleSpec:
    loader_state = cached = None

    def __init__(
        self, name: str, loader: Any, *, origin: Any = None, loader_state: Any = None, is_package: Any = None
    ) -> None:
        self.name = name
        self.loader = loader
        self.origin = origin
        self.loader_state = loader_state
        self.submodule_search_locations: Any = [] if is_package else None

    @property
    def parent(self) -> str:
        return self.name.rpartition(".")[0] if self.submodule_search_locations is None else self.name

    @property
    def has_location(self) -> bool:
        return self.origin is not None


class _FileLoader:
    def __init__(self, fullname: str, path: Any) -> None:
        self.name = fullname
        self.path = path

    def create_module(self, spec: Any) -> Any:
        return None

    def load_module(self, fullname: Any = None) -> Any:
        util = host.model("importlib.util")
        return util._load(util.spec_from_file_location(self.name, self.path, loader=self))

    def is_package(self, fullname: str) -> bool:
        return host.split_path(self.path)[1].startswith("__init__.")

    def get_filename(self, fullname: Any = None) -> Any:
        return self.path

    def get_data(self, path: Any) -> bytes:
        return host.read_file(path)


class SourceFileLoader(_FileLoader):
    def exec_module(self, module: Any) -> None:
        host.run_source(module, self.name, self.path)


class ExtensionFileLoader(_FileLoader):
    def create_module(self, spec: Any) -> Any:
        module = host.Module(spec.name)
        host.run_extension(module, spec.name, self.path)
        return module

    def exec_module(self, module: Any) -> None:
        pass


class FileFinder:
    def __init__(self, path: Any, *loader_details: Any) -> None:
        self.path = path

    def find_spec(self, fullname: str, target: Any = None) -> Any:
        return host.find_spec_on_path(fullname, [self.path])

    def find_module(self, fullname: str) -> Any:
        return self.find_spec(fullname).loader


class _OwnFinder:
    """The evaluator searches in the place of these."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        return None


class BuiltinImporter(_OwnFinder):
    pass


class FrozenImporter(_OwnFinder):
    pass


class PathFinder(_OwnFinder):
    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        return host.find_spec_on_path(fullname, path)
