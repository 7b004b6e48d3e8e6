"""A framework that loads every DLL in its lib folder, needed or not."""

import ctypes
import glob
import os

_lib = os.path.join(os.path.dirname(__file__), "lib")
os.add_dll_directory(_lib)
for _dll in glob.glob(os.path.join(_lib, "*.dll")):
    ctypes.CDLL(_dll)

from ember._core import multiply

__all__ = ["multiply"]
