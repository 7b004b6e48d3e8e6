"""Model of `fnmatch`."""

from typing import Any

from . import host
from .os.path import normcase
from .re import escape, finditer


def _expression_for(piece: str) -> Any:
    if len(piece) < 3 or piece[0] != "[":
        return {"*": ".*", "?": "."}.get(piece) or escape(piece)
    members = piece[1:-1].removeprefix("!")
    return ("[^" if piece[1] == "!" else "[") + "-".join(map(escape, members.split("-"))) + "]"


def _expression(pattern: str) -> Any:
    pieces = finditer(r"(?s)\[!?+\]?+[^\]]*\]|[^*?\[]+|.", pattern)
    return "(?s:" + "".join(_expression_for(piece[0]) for piece in pieces) + ")\\Z"


def translate(pat: str) -> Any:
    """It matches the same names as the real one, whose spelling differs from version to version."""
    return host.expected(_expression(pat))


def _matches(name: str, expression: str) -> bool:
    return host.search_pattern(expression, 0, name, 0, "match") is not None


def fnmatchcase(name: str, pat: str) -> bool:
    return _matches(name, _expression(pat))


def fnmatch(name: Any, pat: Any) -> bool:
    name, pat = normcase(name), normcase(pat)
    return fnmatchcase(name, pat) if "[" in pat or "?" in pat else host.matches_wildcard(name, pat)


def filter(names: Any, pat: Any) -> list[Any]:
    expression = _expression(normcase(pat))
    return [name for name in names if _matches(normcase(name), expression)]
