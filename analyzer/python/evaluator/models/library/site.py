"""Model of `site`, which also sets up `sys.path` at start-up."""

from typing import Any

from . import host, sys

ENABLE_USER_SITE = host.layout != "venv"
PREFIXES = [sys.prefix]
USER_BASE = "C:\\Users\\user\\AppData\\Roaming\\Python"
USER_SITE = f"{USER_BASE}\\Python3{host.minor_version}\\site-packages"


def getsitepackages(prefixes: Any = None) -> list[str]:
    return [sys.prefix, *host.site_folders]


def getuserbase() -> str:
    return USER_BASE


def getusersitepackages() -> str:
    return USER_SITE


def _append(folder: str) -> None:
    if not folder.lower().startswith(host.root.lower()):
        # It was not scanned, so it may hold any module.
        sys.path.append(host.UNKNOWN)
    elif host.is_folder(folder) and folder not in filter(host.is_known, sys.path):
        sys.path.append(folder)


def _files_in(folder: str, pattern: str) -> list[str]:
    names = sorted(host.match_in_folder(folder, pattern))
    return [host.join_paths(folder, name) for name in names if not name.startswith(".")]


def _lines_of(file: str) -> Any:
    lines = enumerate(host.as_text(host.read_file(file)).splitlines(), 1)
    return [(number, line) for number, line in lines if line.strip() and not line.lstrip().startswith("#")]


def _is_import(line: str) -> bool:
    return line.startswith(("import ", "import\t"))


def _run(file: str, number: int, code: str) -> bool:
    try:
        host.run_path_line(
            file, number, code, {"sys": sys, "os": host.model("os"), "sitedir": host.split_path(file)[0]}
        )
    except Exception:
        return False
    return True


def addpackage(sitedir: str, name: str, known_paths: Any = None) -> None:
    file = host.join_paths(sitedir, name)
    for number, line in _lines_of(file):
        if not _is_import(line):
            _append(host.normalize_path(host.join_paths(sitedir, line.rstrip())))
        elif host.minor_version < 15 and not _run(file, number, line):
            return


def _add_paths(folder: str) -> None:
    _append(folder)
    for file in _files_in(folder, "*.pth"):
        addpackage(*host.split_path(file))


def _run_start_up_code(folders: list[str]) -> None:
    """PEP 829: code runs once all paths are there, and a .start file takes the place of its .pth file's imports."""
    if host.minor_version < 15:
        return
    starts = [file for folder in folders for file in _files_in(folder, "*.start")]
    for file in [file for folder in folders for file in _files_in(folder, "*.pth")]:
        for number, line in _lines_of(file):
            if _is_import(line) and file[:-3] + "start" not in starts:
                _run(file, number, line)
    for file in starts:
        for number, line in _lines_of(file):
            module, _, function = line.strip().partition(":")
            if all(part.isidentifier() for part in f"{module}.{function}".split(".")):
                _run(file, number, f"from {module} import {function.partition('.')[0]}; {function}()")


def addsitedir(sitedir: Any, known_paths: Any = None) -> None:
    folder = host.normalize_path(sitedir)
    _add_paths(folder)
    _run_start_up_code([folder])


def _freeze(home: str) -> None:
    """What a freezer's start-up code does."""
    for name in ("_MEIPASS", "prefix", "exec_prefix", "base_prefix", "base_exec_prefix"):
        setattr(sys, name, home)
    vars(sys).update(frozen=True, executable=host.program)
    if host.is_folder(home + "\\pywin32_system32"):
        host.add_dll_directory(home + "\\pywin32_system32")


def main() -> None:
    if host.own_search_path is None:
        sys.path[1:1] = [folder for folder in host.variables.get("PYTHONPATH", "").split(";") if folder]
    else:
        sys.path[:] = host.own_search_path
    if host.frozen_home is not None:
        _freeze(host.frozen_home)
    if not host.imports_site:
        return
    folders = list(dict.fromkeys(getsitepackages()))
    for folder in folders:
        _add_paths(folder)
    _run_start_up_code(folders)
    if host.find_spec("sitecustomize", None) is not None:
        try:
            host.import_module("sitecustomize")
        except Exception:
            return
