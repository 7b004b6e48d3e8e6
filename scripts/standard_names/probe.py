"""Runs in a Windows CPython, as old as 3.7, and writes down the names of its standard library.

It reads a JSON file with the `classes` to look into and the `earlier` version's names, and puts its answer there.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import pkgutil
import subprocess
import sys
import warnings
from collections.abc import Iterable
from types import ModuleType

# These are programs, or large and never probed. They are listed with the one name `*`, and are not imported.
UNOPENED = {"antigravity", "this", "idlelib", "turtledemo", "turtle", "lib2to3", "distutils", "encodings", "ensurepip"}
UNOPENED |= {"pydoc_data", "msilib", "_pyrepl", "_pydecimal", "_pyio", "_pydatetime", "_wmi", "__main__"}
IMPORT_SYSTEMS_NAMES = {"__all__", "__builtins__", "__cached__", "__doc__", "__file__", "__loader__", "__name__"}
IMPORT_SYSTEMS_NAMES |= {"__package__", "__path__", "__spec__"}
# Which encodings are loaded depends on the machine.
AT_START = "import sys; print(*(name for name in sys.modules if not name.startswith('encodings.')))"
# An installation need not have the tests.
LEFT_OUT = ("test", "_test", "_ctypes_test", "xx", "_xx", "__hello", "__phello", "_sysconfigdata")


def is_wanted(module: str) -> bool:
    return not any(part.startswith(LEFT_OUT) for part in module.split(".")) and not module.endswith(".__main__")


def import_all(names: Iterable[str]) -> None:
    for name in filter(is_wanted, names):
        if name not in UNOPENED:
            # A module that needs Unix fails, and so is absent.
            with contextlib.suppress(Exception):
                folders = getattr(importlib.import_module(name), "__path__", [])
                import_all(found.name for found in pkgutil.iter_modules(folders, name + "."))


def names_in_module(module: ModuleType, known_elsewhere: set[str]) -> list[str]:
    """A module's `__getattr__` serves names that `dir` leaves out: old names of its own, and those that have moved."""
    candidates = {*dir(module), *getattr(module, "__all__", ())}
    if "__getattr__" in vars(module):
        candidates |= known_elsewhere
    return sorted(name for name in candidates - IMPORT_SYSTEMS_NAMES if hasattr(module, name)) or ["__name__"]


def names_in_class(kind: type) -> list[str]:
    names = {name for ancestor in kind.__mro__ for name in vars(ancestor)}
    return sorted(name for name in names if kind.__module__ == "builtins" or not name.startswith("_"))


def main() -> None:
    warnings.simplefilter("ignore")
    with open(sys.argv[1]) as file:
        question = json.load(file)
    folders = [os.path.join(sys.prefix, folder) for folder in ("Lib", "DLLs")]
    present = {*sys.builtin_module_names, *(found.name for found in pkgutil.iter_modules(folders)), "__main__"}
    import_all(sorted(present))
    answer = {name: ["*"] for name in present & UNOPENED}
    answer["(built in)"] = list(sys.builtin_module_names)
    answer["(at start)"] = subprocess.check_output([sys.executable, "-I", "-c", AT_START], text=True).split()
    known = {name for module in list(sys.modules.values()) for name in dir(module)}.union(*question["earlier"].values())
    for name, module in list(sys.modules.items()):
        if is_wanted(name) and name.partition(".")[0] in present - UNOPENED:
            answer[name] = names_in_module(module, known)
    for owner in question["classes"]:
        home, _, name = owner.partition(":")
        kind = getattr(sys.modules.get(home), name, None)
        if isinstance(kind, type):
            answer[owner] = names_in_class(kind)
    with open(sys.argv[1], "w") as file:
        json.dump(answer, file)


if __name__ == "__main__":
    main()
