"""Model of `glob`."""

from typing import Any

from . import host
from .os import walk
from .os.path import abspath, exists, isdir


def _expand(folder: str, part: str, recursive: bool, hidden: bool) -> list[str]:
    if part == "**" and recursive:
        return [below for below, _, _ in walk(folder) if hidden or "\\." not in "\\" + below[len(folder) :]]
    if "*" not in part and "?" not in part and "[" not in part:
        return [host.join_paths(folder, part)]
    if "[" in part:
        names = host.model("fnmatch").filter(host.match_in_folder(abspath(folder), "*"), part)
    else:
        names = host.match_in_folder(abspath(folder), part)
    return [host.join_paths(folder, name) for name in names if hidden or part[0] == "." or name[0] != "."]


def _as_written(path: str, pattern: str) -> Any:
    """The folders before the first wildcard are spelled as in the pattern."""
    plain = pattern.partition("*")[0].partition("?")[0].partition("[")[0]
    folder = plain if plain == pattern else host.split_path(plain + "_")[0]
    return folder + path[len(folder) :]


def glob(pathname: Any, *, root_dir: Any = "", recursive: bool = False, include_hidden: bool = False) -> Any:
    pattern = host.join_paths(root_dir or "", pathname).replace("/", "\\")
    if not host.is_known(pattern):
        return pattern
    first, *parts = pattern.split("\\")
    found = [first + "\\"] if parts and first[-1:] in ("", ":") else _expand("", first, recursive, include_hidden)
    for part in parts:
        found = [path for folder in found for path in _expand(folder, part, recursive, include_hidden)]
    if recursive and (parts or [first])[-1] == "**":
        # It stands for the folder itself too.
        below = [path for folder in found for path in _expand(folder, "*", recursive, include_hidden)]
        found = [host.join_paths(folder, "") for folder in found if host.split_path(folder)[0] not in found] + below
    start = len(host.join_paths(root_dir or "", ""))
    paths = [path[start:] for path in found if path[start:] and (isdir if path.endswith("\\") else exists)(path)]
    return [_as_written(path, host.path_text(pathname)) for path in paths] if "/" in host.path_text(pathname) else paths


def iglob(pathname: Any, **options: Any) -> Any:
    return iter(glob(pathname, **options))


def escape(pathname: Any) -> str:
    drive, rest = host.split_drive(pathname)
    return drive + rest.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")
