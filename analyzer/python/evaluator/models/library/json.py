"""Model of `json`."""

from typing import Any

from . import host

# Python reads more than JSON: two words, any exponent, half of a surrogate pair, and UTF-16.
_BEYOND_JSON = r"NaN|Infinity|\d[eE]|\\u|\x00"


class JSONDecodeError(ValueError):
    pass


def loads(s: Any) -> Any:
    found = host.parse_json(s)
    if host.seems(found):
        return found[0]
    if host.seems(not found and host.search_pattern(_BEYOND_JSON, 0, host.as_text(s), 0, "search") is None):
        raise JSONDecodeError(host.UNKNOWN)
    return host.UNKNOWN


def load(fp: Any) -> Any:
    return loads(fp.read())
