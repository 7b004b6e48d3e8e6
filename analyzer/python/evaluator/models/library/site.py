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


def addpackage(sitedir: str, name: str, known_paths: Any = None) -> None:
    file = host.join_paths(sitedir, name)
    for number, line in enumerate(host.as_text(host.read_file(file)).splitlines(), 1):
        if line.startswith(("import ", "import\t")):
            try:
                host.run_path_line(file, number, line, {"sys": sys, "os": host.model("os"), "sitedir": sitedir})
            except Exception:
                return
        elif line.strip() and not line.startswith("#"):
            _append(host.normalize_path(host.join_paths(sitedir, line.rstrip())))


def addsitedir(sitedir: Any, known_paths: Any = None) -> None:
    folder = host.normalize_path(sitedir)
    _append(folder)
    for name in sorted(host.match_in_folder(folder, "*.pth")):
        if not name.startswith("."):
            addpackage(folder, name)


def main() -> None:
    sys.path[1:1] = [folder for folder in host.variables.get("PYTHONPATH", "").split(";") if folder]
    for folder in dict.fromkeys(getsitepackages()):
        addsitedir(folder)
    if host.find_spec("sitecustomize", None) is not None:
        try:
            host.import_module("sitecustomize")
        except Exception:
            return
