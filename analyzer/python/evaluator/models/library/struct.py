"""Model of `struct`."""

from typing import Any

from . import host


def calcsize(layout: str) -> Any:
    pointer = 4 if host.platform_tag == "win32" else 8
    return {"P": pointer, "n": pointer, "N": pointer, "l": 4, "L": 4, "i": 4, "I": 4}.get(layout, host.UNKNOWN)
