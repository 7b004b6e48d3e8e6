"""Model of `fnmatch`."""

from typing import Any

from . import host


def translate(pattern: str) -> str:
    return (
        pattern.replace(".", "\\.").replace("+", "\\+").replace("?", ".").replace("*", ".*").replace("[!", "[^") + "$"
    )


def fnmatch(name: Any, pattern: str) -> bool:
    if "[" in pattern:
        return host.search_pattern(translate(pattern), 2, name, 0, "match") is not None
    return host.matches_wildcard(name, pattern)


fnmatchcase = fnmatch


def filter(names: Any, pattern: str) -> list[Any]:
    return [name for name in names if fnmatch(name, pattern)]
