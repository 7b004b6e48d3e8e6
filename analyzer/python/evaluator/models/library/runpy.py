"""Model of `runpy`."""

from typing import Any

from . import host
from .importlib.util import find_spec
from .os.path import abspath


def _run(path: Any, name: str, package: str, spec: Any, init_globals: Any) -> Any:
    module = host.Module(name)
    vars(module).update(init_globals or {}, __name__=name, __file__=path, __package__=package, __spec__=spec)
    host.run_source(module, name, path)
    return vars(module)


def run_module(mod_name: str, init_globals: Any = None, run_name: Any = None, alter_sys: bool = False) -> Any:
    if not host.is_known(mod_name):
        return host.import_module(mod_name)
    spec = find_spec(mod_name)
    if spec is not None and spec.submodule_search_locations is not None:
        spec = find_spec(mod_name + ".__main__")
    if spec is None:
        return host.error(ImportError)
    return _run(spec.origin, run_name or spec.name, spec.parent, spec, init_globals)


def run_path(path_name: Any, init_globals: Any = None, run_name: Any = None) -> Any:
    path = abspath(path_name)
    if host.seems(host.is_folder(path)):
        path += "\\__main__.py"
    name = run_name or "<run_path>"
    return _run(path, name, name.rpartition(".")[0], None, init_globals)
