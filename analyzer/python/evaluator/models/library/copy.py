"""Model of `copy`."""

from typing import Any

from . import host


def copy(value: Any) -> Any:
    if not host.is_known(value) or isinstance(value, (str, int, tuple)):
        return value
    return value.copy() if type(value) in (list, dict, set) else host.UNKNOWN
