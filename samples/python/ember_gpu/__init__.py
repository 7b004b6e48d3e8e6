"""An extension of ember, on top of large GPU libraries that another wheel installs."""

import os
import sys

import ember

_runtime = os.path.join(sys.prefix, "Library", "bin")
os.add_dll_directory(_runtime)
os.add_dll_directory(os.path.join(os.path.dirname(__file__), os.pardir, "ember_gpu.libs"))
# A delay import searches PATH, and not the folders added above.
os.environ["PATH"] = _runtime + os.pathsep + os.environ["PATH"]

from ember_gpu import _fft
from ember_gpu._ops import multiply

__all__ = ["ember", "multiply", "spectrum"]


def spectrum() -> int:
    """The only user of _fft, which could therefore be imported here."""
    return int(_fft.transform())
