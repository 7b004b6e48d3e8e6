"""A package that imports only on the machine that built it."""

from ember_video._reader import read_frame

__all__ = ["read_frame"]
