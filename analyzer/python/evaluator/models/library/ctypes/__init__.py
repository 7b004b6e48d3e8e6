"""Model of `ctypes`."""

from typing import Any

from .. import host
from ..os.path import abspath

RTLD_LOCAL = RTLD_GLOBAL = DEFAULT_MODE = 0
util = host.model("ctypes.util")
get_last_error = GetLastError = host.last_error

_DEFAULT_FOLDERS = 0x1000
_LOAD_FOLDER = 0x100


class c_void_p:
    _size = 4 if host.platform_tag == "win32" else 8

    def __new__(cls, *value: Any) -> Any:
        return host.UNKNOWN


c_voidp = c_size_t = c_ssize_t = c_void_p


def sizeof(kind: Any) -> Any:
    return kind._size


def c_wchar_p(text: Any = host.UNKNOWN) -> Any:
    return text


c_char_p = c_wchar_p


def create_unicode_buffer(init: Any, size: Any = None) -> Any:
    return _Buffer(init) if host.is_known(init) and isinstance(init, (str, bytes)) else host.UNKNOWN


create_string_buffer = create_unicode_buffer


class _Buffer(host.UNKNOWN):  # type: ignore[misc]
    """The loader's functions read it as its first text. Any other function may write to it."""

    def __init__(self, text: Any) -> None:
        self._text = text

    def __fspath__(self) -> Any:
        return self._text


def WinError(code: Any = None, descr: Any = None) -> OSError:
    return host.last_exception()


def _add_dll_directory(folder: Any) -> int:
    host.add_dll_directory(folder)
    return 1


def _set_dll_directory(folder: Any) -> int:
    host.set_dll_directory(folder or "")
    return 1


# The functions of kernel32 that bear on loading, without their final A or W.
_loader_functions: dict[str, Any] = {
    "LoadLibrary": lambda name: host.load_library(name, 0),
    "LoadLibraryEx": lambda name, file, flags: 1 if flags & 0x62 else host.load_library(name, flags),
    "GetModuleHandle": host.loaded_handle,
    "GetLastError": host.last_error,
    "AddDllDirectory": _add_dll_directory,
    "SetDllDirectory": _set_dll_directory,
    "SetCurrentDirectory": lambda folder: host.model("os").chdir(folder) or 1,
    "SetDefaultDllDirectories": host.set_default_dll_directories,
}


class _LoaderFunction:
    restype: Any = None

    def __init__(self, function: Any) -> None:
        self._function = function

    def __call__(self, *arguments: Any) -> Any:
        result = self._function(*arguments)
        # A null pointer reads as None.
        return None if result == 0 and self.restype is not None and self._function is not host.last_error else result


class CDLL:
    _FuncPtr = _func_flags_ = _func_restype_ = _handle = host.UNKNOWN

    def __init__(
        self,
        name: Any,
        mode: Any = 0,
        handle: Any = None,
        use_errno: Any = False,
        use_last_error: Any = False,
        winmode: Any = None,
    ) -> None:
        if host.is_known(name) and name is None and handle is None:
            raise TypeError("ctypes cannot load None, which is what find_library gives for a DLL that is not on PATH")
        self._name = name
        self._handle = self._load(host.path_text(name), winmode) if handle is None else handle

    @staticmethod
    def _load(name: str, flags: Any) -> Any:
        if not host.is_known(name):
            return host.load_library(name, 0)
        if flags is None and host.minor_version >= 8:
            is_path = "/" in name or "\\" in name
            name, flags = (abspath(name), _DEFAULT_FOLDERS | _LOAD_FOLDER) if is_path else (name, _DEFAULT_FOLDERS)
        handle = host.load_library(name, flags or 0)
        if not handle:
            raise host.last_exception()
        return handle

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or self._lacks(name):
            raise AttributeError(name)
        modelled = _loader_functions.get(name.rstrip("AW"))
        function = _LoaderFunction(modelled) if modelled else getattr(host.exports(self._handle), name)
        setattr(self, name, function)
        return function

    def __getitem__(self, name: str) -> Any:
        return self._raise_absent(name) if self._lacks(name) else self.__getattr__(name)

    def _lacks(self, name: str) -> bool:
        return host.is_known(name) and isinstance(name, str) and host.lacks_export(self._handle, name)

    def _raise_absent(self, name: str) -> Any:
        if not name.startswith("__"):
            raise host.export_error(self._handle, name)
        return host.UNKNOWN


class WinDLL(CDLL):
    pass


OleDLL = PyDLL = WinDLL


_AbsentLibrary = AttributeError if host.minor_version >= 12 else FileNotFoundError


class LibraryLoader:
    def __init__(self, dlltype: Any) -> None:
        self._dlltype = dlltype

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            library = self._dlltype(name)
        except OSError:
            raise _AbsentLibrary(name) from None
        setattr(self, name, library)
        return library

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def LoadLibrary(self, name: Any) -> Any:
        return self._dlltype(name)


cdll = LibraryLoader(CDLL)
windll = oledll = pydll = LibraryLoader(WinDLL)
