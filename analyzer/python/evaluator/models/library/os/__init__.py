"""Model of `os`."""

from typing import Any

from .. import host

path = host.model("os.path")

name = "nt"
sep, altsep, extsep, pathsep, linesep, curdir, pardir, devnull = ("\\", "/", ".", ";", "\r\n", ".", "..", "nul")
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
error = OSError
fsdecode = host.path_text


def fspath(path: Any) -> Any:
    return path if host.seems(isinstance(path, bytes)) else host.path_text(path)


class PathLike:
    _required_method = "__fspath__"


class _Environment(dict[str, Any]):
    def __getitem__(self, key: str) -> Any:
        return super().__getitem__(key.upper())

    def __contains__(self, key: Any) -> bool:
        return super().__contains__(key.upper())

    def __setitem__(self, key: str, value: Any) -> None:
        if not host.is_known(key):
            return
        if host.seems(not isinstance(value, str)):
            host.error(TypeError)
        if key.upper() == "PATH":
            host.set_path_variable(value)
            # Folders that we know of stay on it.
            value = value if host.is_known(value) else host.expected(self["PATH"])
        super().__setitem__(key.upper(), value)

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key.upper(), default)

    def pop(self, key: str, *default: Any) -> Any:
        if host.seems(key.upper() == "PATH"):
            host.set_path_variable("")
        return super().pop(key.upper(), *default)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, values: Any = (), /, **more: Any) -> None:
        for key, value in dict(values, **more).items():
            self[key] = value


_processor = {"win32": "x86", "win_arm64": "ARM64"}.get(host.platform_tag, "AMD64")
environ = _Environment(
    {
        "OS": "Windows_NT",
        "PROCESSOR_ARCHITECTURE": _processor,
        "SYSTEMDRIVE": "C:",
        "SYSTEMROOT": "C:\\Windows",
        "WINDIR": "C:\\Windows",
        "PROGRAMFILES": "C:\\Program Files",
        "PROGRAMDATA": "C:\\ProgramData",
        "PATHEXT": ".COM;.EXE;.BAT;.CMD",
        "USERNAME": "user",
        "USERPROFILE": "C:\\Users\\user",
        "APPDATA": "C:\\Users\\user\\AppData\\Roaming",
        "LOCALAPPDATA": "C:\\Users\\user\\AppData\\Local",
        "TEMP": "C:\\Users\\user\\AppData\\Local\\Temp",
        **host.variables,
    }
)
getenv = environ.get


def putenv(key: str, value: str, /) -> None:
    """It changes the process's variable, but not `environ`."""
    if host.seems(key.upper() == "PATH"):
        host.set_path_variable(value)


_working_folder = "C:\\Users\\user"


def getcwd() -> str:
    return _working_folder


def chdir(folder: Any) -> None:
    global _working_folder
    _working_folder = path.abspath(folder)
    host.set_working_folder(_working_folder)


def mkdir(path: Any, mode: int = 0o777) -> Any:
    return host.make_folder(path)


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> Any:
    return host.make_folder(name)


def access(file: Any, mode: int) -> Any:
    return path.exists(file)


def listdir(path: Any = ".") -> list[str]:
    return host.list_folder(host.join_paths(_working_folder, path))


def stat(file: Any, **options: Any) -> Any:
    if not path.exists(file):
        raise FileNotFoundError(file)
    return host.UNKNOWN


class DirEntry:
    def __init__(self, folder: Any, name: str) -> None:
        self.name = name
        self.path = host.join_paths(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def is_file(self, **options: Any) -> bool:
        return host.is_file(self.path)

    def is_dir(self, **options: Any) -> bool:
        return host.is_folder(self.path)


class _Entries(list[DirEntry]):
    __exit__ = __next__ = close = host.UNKNOWN

    def __enter__(self) -> Any:
        return self


def scandir(path: Any = ".") -> _Entries:
    return _Entries(DirEntry(path, name) for name in listdir(path))


def walk(top: Any, topdown: bool = True, onerror: Any = None, followlinks: bool = False) -> Any:
    folder = path.abspath(top)
    names = host.match_in_folder(folder, "*")
    folders = [name for name in names if host.is_folder(host.join_paths(folder, name))]
    found = fspath(top), folders, [name for name in names if name not in folders]
    if topdown and host.is_folder(folder):
        yield found
    for name in folders:
        yield from walk(host.join_paths(top, name), topdown)
    if not topdown and host.is_folder(folder):
        yield found


class _AddedDllDirectory:
    def __init__(self, folder: Any) -> None:
        if host.is_known(folder) and not host.is_folder(folder) and host.is_known(fspath(folder)):
            raise FileNotFoundError(f"[WinError 2] The system cannot find the file specified: {folder}")
        self.path = folder
        host.add_dll_directory(folder)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def close(self) -> None:
        host.remove_dll_directory(self.path)


add_dll_directory = _AddedDllDirectory
