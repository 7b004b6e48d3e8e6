"""Model of `copy`."""

from typing import Any

from . import host


def copy(x: Any) -> Any:
    if not host.is_known(x) or x is None or isinstance(x, (str, int, tuple)):
        return x
    return x.copy() if type(x) in (list, dict, set) else host.UNKNOWN
