"""Model of `glob`."""

from typing import Any

from . import host
from .os import walk
from .os.path import abspath, exists


def _expand(folder: str, part: str, recursive: bool, hidden: bool) -> list[str]:
    if part == "**" and recursive:
        return [below for below, _, _ in walk(folder)]
    if "*" not in part and "?" not in part and "[" not in part:
        return [host.join_paths(folder, part)]
    if "[" in part:
        names = host.model("fnmatch").filter(host.match_in_folder(abspath(folder), "*"), part)
    else:
        names = host.match_in_folder(abspath(folder), part)
    return [host.join_paths(folder, name) for name in names if hidden or part[0] == "." or name[0] != "."]


def glob(pathname: Any, *, root_dir: Any = "", recursive: bool = False, include_hidden: bool = False) -> Any:
    pattern = host.join_paths(root_dir or "", pathname).replace("/", "\\")
    if not host.is_known(pattern):
        return pattern
    first, *parts = pattern.split("\\")
    found = [first + "\\"] if host.is_absolute(pattern) else _expand("", first, recursive, include_hidden)
    for part in parts + (["*"] if recursive and pattern.endswith("**") else []):
        found = [path for folder in found for path in _expand(folder, part, recursive, include_hidden)]
    start = len(host.join_paths(root_dir or "", ""))
    return [path[start:] for path in found if exists(path)]


def iglob(pathname: Any, **options: Any) -> Any:
    return iter(glob(pathname, **options))


escape = host.path_text
