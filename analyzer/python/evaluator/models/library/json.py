"""Model of `json`. JSON is read as the Python expression that it nearly is."""

from typing import Any

from . import host


def loads(text: Any, **options: Any) -> Any:
    # What is longer is data, which tells nothing of loading.
    if not host.is_known(text) or len(text) > 16384:
        return host.UNKNOWN
    return eval(text, {"true": True, "false": False, "null": None})


def load(file: Any, **options: Any) -> Any:
    return loads(file.read())
